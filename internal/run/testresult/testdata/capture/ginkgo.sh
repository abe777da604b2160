printf 'module example.com/m\n\ngo 1.24\n' >go.mod
cat >a_test.go <<'END'
package m

import ("testing"; . "github.com/onsi/ginkgo/v2")

func TestSums(t *testing.T) { RunSpecs(t, "Sums Suite") }

var tries int
var _ = Describe("sums", func() {
	It("good adds", func() {})
	PIt("good later", func() {})
	It("subtracts", func() { Fail("wrong") })
	It("wavers", FlakeAttempts(2), func() { if tries++; tries == 1 { Fail("wrong") } })
})
END
go mod tidy 2>/dev/null
capture ginkgo-pass 'ginkgo --no-color --focus good'
capture ginkgo-v-pass 'ginkgo --no-color -v --focus good'
capture ginkgo-fail 'ginkgo --no-color --skip wavers'
capture ginkgo-flaky 'ginkgo --no-color --focus wavers'
capture ginkgo-no-match 'ginkgo --focus typo'
capture ginkgo-dry-run 'ginkgo --no-color --dry-run'
capture ginkgo-succinct-pass 'ginkgo --no-color --succinct --focus good'
capture ginkgo-succinct-no-match 'ginkgo --no-color --succinct --focus typo'
capture ginkgo-go-v-no-match 'go test -v . -ginkgo.no-color -ginkgo.focus typo'
capture ginkgo-go-v-pass 'go test -v . -ginkgo.no-color -ginkgo.focus good'
capture ginkgo-go-no-match 'go test -ginkgo.no-color -ginkgo.focus typo'
capture ginkgo-go-fail 'go test . -ginkgo.no-color -ginkgo.skip wavers'
