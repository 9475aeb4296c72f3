"use strict";
/* global addresses, dom, findMatches, report */
/* exported finder */

/** The ranked list of communities, and what a search makes of it. */
const finder = (() => {
  const { html, byId } = dom;

  function listItem({ community, genes: held = [], why }, current) {
    const genes = [
      ...new Set([
        ...held,
        ...report.leaders(community).slice(0, community.firmCount || undefined),
      ]),
    ].slice(0, 8);
    const name = (gene) => [
      held.includes(gene) ? html("mark", null, gene.symbol) : gene.symbol,
      " ",
    ];
    const isTentative = (gene) =>
      gene.memberships.some((m) => m.community === community && m.tentative);
    const holding = (gene) => (isTentative(gene) ? `${gene.symbol} (tentative)` : gene.symbol);
    const reason = why ?? (held.length > 0 && `Holds ${dom.list(held.map(holding))}`);
    const isFirm = community.firmCount > 0;
    const content = [
      html("span", { class: "rank" }, community.id),
      html("span", { class: "label" }, community.label),
      html(
        "span",
        { class: "size" },
        isFirm ? dom.count(community.firmCount, "gene") : "Tentative members only",
        isFirm && report.evidence && `, ${dom.count(community.articles, "article")}`,
      ),
      html("span", { class: "genes" }, genes.map(name)),
      reason && html("span", { class: "why" }, reason),
    ];
    const attributes = {
      "data-community": community.number,
      "aria-current": community === current && "true",
    };
    return html("li", null, addresses.link({ community }, content, attributes));
  }

  const chip = (gene) =>
    addresses.link({ community: report.home(gene), gene }, gene.symbol, {
      class: "chip",
      title: gene.name || null,
    });

  const orLinked = report.evidence?.linkSource ? " or linked" : "";
  const FATES = {
    found: "Found",
    unplaced: "In the network, but in no community",
    unselected: `Named${orLinked} in the topic, but ${report.job.judged ? "not selected" : "not in the network"}`,
    absent: report.knowsAllNamed ? `Not named${orLinked} in the topic` : "Not in this network",
    unknown: "Unknown here",
  };

  /** [fate, what to show] for each gene that a name can mean. */
  function describeName({ typed, entries }) {
    if (entries.length === 0) return [["unknown", typed]];
    return entries.map(({ symbol, id, gene }) => {
      const outsider = report.outsiders.get(id);
      const notes = [
        typed.toUpperCase() !== symbol.toUpperCase() &&
          (entries.length > 1 ? `one of ${entries.length} genes called ${typed}` : `as ${typed}`),
        outsider &&
          `in ${dom.count(outsider.articles, "article")}, of ${dom.number(outsider.corpusArticles)} in all`,
      ].filter(Boolean);
      const shown = [
        gene ? chip(gene) : html("b", null, symbol),
        notes.length > 0 && ` (${notes.join("; ")})`,
      ];
      if (gene) return [report.home(gene) ? "found" : "unplaced", shown];
      return [outsider ? "unselected" : "absent", shown];
    });
  }

  const group = (kind, heading, items) =>
    items.length > 0 &&
    html(
      "p",
      { class: `names ${kind}` },
      html("span", { class: "muted" }, heading),
      items.map((item) => [" ", html("span", null, item)]),
    );

  function account({ names, suggestions }) {
    const described = names.flatMap(describeName);
    const having = (wanted) => described.filter(([fate]) => fate === wanted).map(([, it]) => it);
    return [
      Object.entries(FATES).map(([fate, heading]) => group(fate, heading, having(fate))),
      group("suggested", "Genes with similar names", suggestions.map(chip)),
    ];
  }

  /** Lists what the search box asks for. Returns the matches, or null if it is empty. */
  function list(current) {
    const query = byId("search").value.trim();
    const matches = query ? findMatches(query) : null;
    const rows = matches?.rows ?? report.communities.map((community) => ({ community }));
    const items = html("ol");
    const more = dom.paged(items, rows, (row) => listItem(row, current), 100);
    dom.fill(byId("results"), matches && account(matches), items, more).scrollTop = 0;
    byId("finder").classList.toggle("searching", Boolean(matches));
    const total = dom.count(rows.length, "community", "communities");
    byId("found").textContent = matches ? `Found ${total}` : `${total}, the strongest first`;
    return matches;
  }

  return { list, chip };
})();
