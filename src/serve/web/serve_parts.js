"use strict";
/* global client, dom, places */
/* exported parts */

/** What the views share: forms that mirror the address, names of genes, and headings. */
const parts = (() => {
  const { html } = dom;

  const fields = (form) => [...form.elements].filter((field) => field.name);
  const defaultOf = (field) => field.defaultValue ?? field.options[0].value;

  /** A pasted table may start with an empty cell. */
  const tidy = ({ type, value }) => (type === "textarea" ? value.trimEnd() : value.trim());

  /** The form's values, less those that are as they started. */
  const read = (form) =>
    Object.fromEntries(
      fields(form).map((field) => {
        if (field.type === "checkbox") return [field.name, field.checked && field.value];
        return [field.name, field.value !== defaultOf(field) && tidy(field)];
      }),
    );

  function mirror(form, asked) {
    for (const field of fields(form)) {
      if (field.type === "checkbox") field.checked = field.name in asked;
      else field.value = asked[field.name] ?? defaultOf(field);
    }
  }

  const heading = (text, ...tools) =>
    html("div", { class: "heading" }, html("h2", null, text), tools);

  const card = (...content) => html("section", { class: "card" }, content);

  const describeGene = ({ symbol, name, id }) =>
    [symbol, name, `Gene ID ${id}`].filter(Boolean).join(", ");

  /** Promises the one gene that asked[key] names, or fails with links to those that it may mean. */
  async function resolve(server, asked, key) {
    const word = asked[key];
    const found = await server.ask(client.url("/api/names", { gene: word }));
    if (found.genes.length === 1) return found.genes[0];
    const offered = [...found.genes, ...found.suggestions];
    // Several genes can share a symbol, but not an id.
    const isOwn = (gene) => offered.filter(({ symbol }) => symbol === gene.symbol).length === 1;
    const choice = (gene) => {
      const href = places.address({ ...asked, [key]: isOwn(gene) ? gene.symbol : gene.id });
      return html("li", null, html("a", { href, class: "symbol" }, gene.symbol), " ", gene.name);
    };
    let message = `No gene is called ${word}.${offered.length > 0 ? " Did you mean one of these?" : ""}`;
    if (found.genes.length > 1) message = `${word} names ${found.genes.length} genes. Choose one.`;
    if (found.is_date) message = `${word} is a date. A spreadsheet has changed the gene's symbol.`;
    const content = html("ul", { class: "choices" }, offered.map(choice));
    throw Object.assign(new Error(message), { content });
  }

  /** The room inside a card, even while its view is hidden. */
  const cardWidth = () => Math.max(dom.byId("views").clientWidth - 66, 300);

  return { read, mirror, heading, card, describeGene, resolve, cardWidth };
})();
