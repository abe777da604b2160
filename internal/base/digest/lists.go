package digest

import "strconv"

// AppendLists encodes lists so that different ones never give the same bytes. It
// writes each list as its length and its items, each number in decimal followed
// by a colon, and each item behind its length in bytes.
func AppendLists(out []byte, lists ...[]string) []byte {
	for _, list := range lists {
		out = append(strconv.AppendInt(out, int64(len(list)), 10), ':')
		for _, item := range list {
			out = append(append(strconv.AppendInt(out, int64(len(item)), 10), ':'), item...)
		}
	}
	return out
}
