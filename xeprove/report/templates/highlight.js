// Pointing at an id or a tile, or focusing an id, lights that id's tiles in every map of the group.
for (const group of document.querySelectorAll(".maps")) {
  const idsOf = (element) => element.dataset.ids.split(" ").filter(Boolean);
  const light = (target) => {
    const source = target?.closest?.("[data-ids]");
    const ids = new Set(source && group.contains(source) ? idsOf(source) : []);
    group.classList.toggle("lighting", ids.size > 0);
    for (const element of group.querySelectorAll("[data-ids]")) {
      element.classList.toggle("lit", idsOf(element).some((id) => ids.has(id)));
    }
  };
  group.addEventListener("mouseover", (event) => light(event.target));
  group.addEventListener("focusin", (event) => light(event.target));
  group.addEventListener("mouseleave", () => light(document.activeElement));
  group.addEventListener("focusout", () => light(null));
}

// A link to a folded counterexample unfolds it.
const unfold = () => document.querySelector("details:target")?.setAttribute("open", "");
addEventListener("hashchange", unfold);
unfold();
