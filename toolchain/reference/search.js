// The search box of the reference. The query is kept in the address, as `?search=`, so that Back and links work.
"use strict";

const mostResults = 200;
const box = document.getElementById("search-box");
const results = document.getElementById("search-results");
const content = document.getElementById("page-content");
let items = null;
let isLoading = false;

// The index is large, so it is loaded only when it is first wanted.
function loadItems() {
  if (isLoading) return;
  isLoading = true;
  const script = document.createElement("script");
  script.src = "items.js";
  script.addEventListener("load", () => {
    items = window.referenceItems.map(([owner, name, kind, address, summary]) => ({
      owner, name, kind, address, summary,
      lowerName: name.toLowerCase(),
      lowerPath: `${owner}::${name}`.toLowerCase(),
      lowerSummary: summary.toLowerCase(),
    }));
    show();
  });
  document.head.append(script);
}

// Lower is better, and -1 is no match. The last word is the name, and any others narrow it down: `list push`.
function rank(item, words) {
  const last = words[words.length - 1];
  if (words.every((word) => item.lowerPath.includes(word))) {
    if (item.lowerName === last) return 0;
    if (item.lowerName.startsWith(last)) return 1;
    return item.lowerName.includes(last) ? 2 : 3;
  }
  return words.every((word) => item.lowerPath.includes(word) || item.lowerSummary.includes(word)) ? 4 : -1;
}

function matches(words) {
  const isMember = (item) => Number(item.address.includes("#"));
  return items
    .map((item) => ({ item, rank: rank(item, words) }))
    .filter((match) => match.rank >= 0)
    .sort((a, b) => a.rank - b.rank || isMember(a.item) - isMember(b.item))
    .map((match) => match.item);
}

// Strings among the children become text, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function resultRow(item) {
  const summary = item.summary.split("`").map((part, i) => (i % 2 === 1 ? element("code", "", part) : part));
  const kind = element("span", "kind", item.kind);
  const path = element("span", "path", kind, `${item.owner}::`, element("b", "", item.name));
  const row = element("a", "row result", path, element("span", "", ...summary));
  row.href = item.address;
  return row;
}

function show() {
  const words = box.value.toLowerCase().split(/[\s:.]+/u).filter((word) => word !== "");
  if (words.length > 0 && items === null) {
    loadItems();
    return;
  }
  results.hidden = words.length === 0;
  content.hidden = !results.hidden;
  if (results.hidden) return;
  const found = matches(words);
  const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
  const heading = found.length > mostResults ? `The first ${mostResults} of ${count}` : count;
  results.replaceChildren(element("h1", "", heading), ...found.slice(0, mostResults).map(resultRow));
}

function search(query) {
  box.value = query;
  const address = new URL(window.location.href);
  address.search = query === "" ? "" : new URLSearchParams({ search: query });
  window.history.replaceState(null, "", address);
  show();
}

function showAddressedSearch() {
  box.value = new URLSearchParams(window.location.search).get("search") || "";
  show();
}

function moveFocus(step) {
  const stops = [box, ...results.querySelectorAll("a")];
  const next = stops[stops.indexOf(document.activeElement) + step];
  if (next) next.focus();
}

box.addEventListener("focus", loadItems);
box.addEventListener("input", () => search(box.value));
document.querySelector("nav").addEventListener("click", (event) => {
  if (event.target.closest("a") && !results.hidden) search("");
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = document.activeElement === box;
  if (event.key === "/" && !isTyping) {
    box.focus();
    box.select();
  } else if (event.key === "Escape") {
    search("");
  } else if (results.hidden) {
    return;
  } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    moveFocus(event.key === "ArrowDown" ? 1 : -1);
  } else if (event.key === "Enter" && isTyping) {
    const first = results.querySelector("a");
    if (first) first.click();
  } else {
    return;
  }
  event.preventDefault();
});
window.addEventListener("popstate", showAddressedSearch);
showAddressedSearch();
