// Sorts a table by the clicked column, best first. Cells with no figure stay last, whichever the direction.
document.addEventListener("click", (event) => {
  const heading = event.target.closest("table.sortable th");
  if (!heading) return;
  const body = heading.closest("table").tBodies[0];
  const numeric = heading.classList.contains("number");
  const current = heading.getAttribute("aria-sort");
  const ascending = current ? current === "descending" : !numeric || heading.dataset.best === "lowest";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const sign = ascending ? 1 : -1;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const rows = [...body.rows].sort((one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex]);
    if (!numeric) return sign * collator.compare(a.textContent, b.textContent);
    const [x, y] = [a.dataset.number, b.dataset.number];
    return x === undefined || y === undefined ? (x === undefined) - (y === undefined) : sign * (x - y);
  });
  body.append(...rows);
});
