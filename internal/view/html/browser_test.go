package html

import (
	"strings"
	"testing"
)

const shownRows = `[...document.querySelectorAll("tbody")].filter(row => row.checkVisibility()).length`

// faintText lists the texts whose contrast is below WCAG's 4.5 to 1.
const faintText = `(() => {
	const light = colour => colour.match(/[\d.]+/g).slice(0, 3).map(n => n / 255).map(n => n <= .04045 ? n / 12.92 : ((n + .055) / 1.055) ** 2.4)
		.reduce((sum, n, i) => sum + n * [.2126, .7152, .0722][i], .05);
	const behind = e => { const c = getComputedStyle(e).backgroundColor; return c == "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : c };
	return [...document.body.querySelectorAll("*")].filter(e => {
		const ratio = light(getComputedStyle(e).color) / light(behind(e));
		return Math.max(ratio, 1 / ratio) < 4.5;
	}).map(e => e.outerHTML);
})()`

func TestInABrowser(t *testing.T) {
	b := startBrowser(t)
	setWidth := func(width int) {
		b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	}
	const fits = "document.documentElement.scrollWidth <= innerWidth"

	// Hostile text stays text, and a long word widens nothing.
	for command, page := range pagesOf(t, hostile+strings.Repeat("long", 60)) {
		b.open(page)
		b.want(`document.title.endsWith("claimpin `+command+`")`, "true")
		b.want(`document.querySelectorAll("script, img, marquee").length`, "1")
		b.want(`document.body.innerText.includes("<img src=x.png")`, "true")
		for _, width := range []int{1280, 390} {
			setWidth(width)
			b.want(fits, "true")
		}
		if len(b.requests) != 1 {
			t.Errorf("%s asked for more than itself: %v", command, b.requests)
		}
		backgrounds := map[string]bool{}
		for _, scheme := range []string{"light", "dark"} {
			b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
			b.want(faintText, "")
			backgrounds[b.value("getComputedStyle(document.body).backgroundColor")] = true
		}
		if len(backgrounds) != 2 {
			t.Errorf("%s looks the same in light and dark", command)
		}
	}

	// The filter by text is reached and used by keyboard.
	large := must(Requirements(projectOf(1000, "It answers in time."), Setting{}))
	b.open(large)
	b.want(shownRows, "1000")
	b.want(fits, "true")
	b.press("/", 191)
	b.call("Input.insertText", params{"text": "fr-077 ANSWERS"})
	b.want(shownRows, "10")

	// Without scripts, so is the filter by verdict.
	b.call("Emulation.setScriptExecutionDisabled", params{"value": true})
	setWidth(1280)
	b.open(large)
	b.want(`document.getElementById("search").checkVisibility()`, "false")
	for range 4 { // past the links to three sections
		b.press("Tab", 9)
	}
	b.press("ArrowRight", 39)
	b.want("document.activeElement.id", "show-changed")
	b.want(shownRows, "100")
}
