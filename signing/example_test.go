package signing_test

import (
	"context"
	"fmt"
	"log"

	"github.com/claimpin/claimpin/signing"
)

func Example() {
	key, _, err := signing.GenerateKey(signing.Ed25519, nil)
	if err != nil {
		log.Fatal(err)
	}
	envelope, err := signing.Seal(context.Background(), []byte(`{"_type":"https://in-toto.io/Statement/v1"}`), key)
	if err != nil {
		log.Fatal(err)
	}

	policy, err := signing.NewPolicy([]signing.Trusted{{Name: "release", Key: key.Public().String()}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(policy.Accepts(envelope))

	envelope.Payload = []byte(`{}`)
	_, err = envelope.Verify()
	fmt.Println(err)
	// Output:
	// release true
	// no signature matches the content
}
