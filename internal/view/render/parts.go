package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/report"
)

// maxPartsNamed bounds the names that are shown for one verdict.
const maxPartsNamed = 5

// Parts counts a split check's parts by verdict, and names the first that are
// not verified. It is empty where all have the same verdict.
func Parts(item report.Item) string {
	names := map[report.Verdict][]string{}
	for _, part := range item.Parts {
		names[part.Verdict] = append(names[part.Verdict], part.Name)
	}
	if len(names) < 2 {
		return ""
	}
	var texts []string
	for _, verdict := range slices.SortedFunc(maps.Keys(names), report.Verdict.Compare) {
		text := fmt.Sprint(len(names[verdict]), " ", verdict)
		shown := strings.Join(list.First(names[verdict], maxPartsNamed), ", ")
		if len(names[verdict]) > maxPartsNamed {
			shown += ", …"
		}
		if verdict != report.Verified {
			text += " (" + shown + ")"
		}
		texts = append(texts, text)
	}
	return "parts: " + strings.Join(texts, ", ")
}
