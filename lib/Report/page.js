"use strict";

// Marks a line of the source and the CUDA that came from it. The side that was clicked stays put.
function choose(id, clicked) {
  const line = document.getElementById(id);
  if (!line || !line.classList.contains("line")) return;
  const generated = [...document.querySelectorAll(`[data-from="${CSS.escape(id)}"]`)];
  for (const old of document.querySelectorAll(".chosen")) old.classList.remove("chosen");
  for (const item of [line, ...generated]) item.classList.add("chosen");
  if (clicked !== "source") line.scrollIntoView({ block: "nearest" });
  if (clicked !== "cuda") generated[0]?.scrollIntoView({ block: "start" });
  history.replaceState(null, "", `#${id}`);
}

addEventListener("click", (event) => {
  const line = event.target.closest(".line");
  if (line) choose(line.dataset.from ?? line.id, line.parentElement.id);
});

addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  const lines = [...document.querySelectorAll("#source .line")];
  const next = lines[lines.findIndex((line) => line.classList.contains("chosen")) + step];
  if (next) choose(next.id);
  event.preventDefault();
});

for (const name of ["DOMContentLoaded", "hashchange"]) addEventListener(name, () => choose(location.hash.slice(1)));
