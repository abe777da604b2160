// Filters the page by text. All else works without this script.
"use strict";
const search = document.getElementById("search");
const entries = [...document.querySelectorAll(".entry")].map((element) => ({ element, text: element.textContent.toLowerCase() }));

function applySearch() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const { element, text } of entries) {
    element.hidden = !words.every((word) => text.includes(word));
  }
  for (const part of document.querySelectorAll("section, .more")) {
    part.hidden = !part.querySelector(".entry:not([hidden])");
    if (words.length > 0 && part.matches(".more")) part.open = true;
  }
  const found = entries.filter(({ element }) => !element.hidden).length;
  document.getElementById("found").textContent = words.length > 0 ? `${found} of ${entries.length} entries have this text` : "";
}

if (search) {
  search.hidden = false;
  search.addEventListener("input", applySearch);
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.focus();
    }
  });
  // A link may lead to an entry that the search hides.
  document.addEventListener("click", (event) => {
    if (search.value && event.target.closest("a[href]")) {
      search.value = "";
      applySearch();
    }
  });
}
