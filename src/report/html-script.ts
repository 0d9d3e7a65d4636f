/** Filters and sorts the table's rows. Without scripts, every row is shown. */
export const SCRIPT = `
const PAGE = 200;
const form = document.querySelector('form');
const body = document.querySelector('tbody');
const more = document.querySelector('#more');
const topics = [...form.querySelectorAll('.topics button')];
const rows = [...body.rows].map((row, index) => ({
  row,
  text: row.textContent.toLowerCase(),
  keys: [index, row.querySelector('.target').textContent, Number(row.cells[2].textContent), Number(row.cells[3].textContent)],
}));
let topic = '';
let most = PAGE;

function show(count) {
  most = count;
  const words = form.elements.search.value.toLowerCase().split(/\\s+/);
  const wanted = { topic, reason: form.elements.reason.value, scope: form.elements.scope.value };
  const matches = rows.filter(({ row, text }) =>
    Object.entries(wanted).every(([name, value]) => !value || row.dataset[name] === value) && words.every((word) => text.includes(word)));
  const page = document.createDocumentFragment();
  for (const { row } of matches.slice(0, most)) page.append(row);
  body.replaceChildren(page);
  more.hidden = matches.length <= most;
  document.querySelector('#shown').textContent = !matches.length ? 'Nothing matches.'
    : 'Showing ' + body.rows.length.toLocaleString('en') + ' of ' + matches.length.toLocaleString('en');
}

function choose(chosen) {
  topic = chosen;
  for (const button of topics) button.setAttribute('aria-pressed', button.value === topic);
  show(PAGE);
}

for (const button of topics) button.onclick = () => choose(button.value);
for (const button of document.querySelectorAll('[data-search]')) {
  button.hidden = false;
  button.onclick = () => {
    form.reset();
    form.elements.search.value = button.dataset.search;
    choose(button.value);
  };
}
for (const header of document.querySelectorAll('th')) {
  header.querySelector('button').onclick = () => {
    const column = header.cellIndex;
    const ascending = header.hasAttribute('aria-sort') ? header.getAttribute('aria-sort') === 'descending' : column < 2;
    document.querySelector('[aria-sort]').removeAttribute('aria-sort');
    header.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
    rows.sort(({ keys: a }, { keys: b }) => (a[column] === b[column] ? a[0] - b[0] : a[column] < b[column] === ascending ? -1 : 1));
    show(PAGE);
  };
}
form.oninput = () => show(PAGE);
form.onsubmit = (event) => event.preventDefault();
more.onclick = () => show(most * 3);
form.hidden = false;
show(PAGE);
`;
