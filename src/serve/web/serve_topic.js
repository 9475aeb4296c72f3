"use strict";
/* global client, dom, parts */
/* exported communitiesView */

/** The communities of a topic or of a gene list, and the way to its report. */
const communitiesView = (() => {
  const { html } = dom;
  const slot = client.slot(dom.byId("communities"));

  /** From the query's matches down to the articles that the report counts. */
  function account({ topic, matches, retracted, articles, min_year, linking_articles }) {
    const left = matches - articles;
    return html(
      "p",
      { class: "muted", id: "account" },
      `${topic ? "The query matches" : "The index has"} ${dom.count(matches, "article")}`,
      retracted > 0 && `, apart from ${dom.number(retracted)} retracted ones and notices`,
      left > 0 &&
        `. ${dom.number(left)} date from before ${min_year}, which leaves ${dom.number(articles)}`,
      `. Of those, ${dom.number(linking_articles)} link two of the selected genes.`,
    );
  }

  function unmatched({ terms }) {
    const idle = terms.filter(({ hits }) => hits === 0).map(({ term }) => term);
    return (
      idle.length > 0 &&
      html("p", { class: "notice" }, `No article matches ${dom.list(idle, "disjunction")}.`)
    );
  }

  const FATES = {
    unlinked: "Studied, but not tied to the others",
    unstudied: "In no article of the index",
    ambiguous: "Ambiguous",
    unknown: "Unknown",
  };

  function describeRow({ input, candidates, suggestions = [] }) {
    const near = suggestions.map(({ symbol, name }) => [symbol, name].filter(Boolean).join(", "));
    const hint = candidates ?? (near.length > 0 && `perhaps ${near.join("; ")}`);
    return hint ? `${input} (${hint})` : input;
  }

  function listAccount({ rows, added, pairs, expected_pairs, p }) {
    const rowsOf = (fate) => rows.filter(({ status }) => status === fate);
    const line = (label, names) =>
      names.length > 0 && html("p", { class: "note" }, `${label}: ${names.join(", ")}`);
    return html(
      "div",
      { id: "list-account" },
      html(
        "p",
        null,
        `Placed: ${dom.number(rowsOf("placed").length)} of ${dom.count(rows.length, "row")}. `,
        `Pairs that share an article: ${dom.number(pairs)}, against ${dom.number(expected_pairs, 1)} among equally studied genes (p ${p > 0.001 ? "=" : "≤"} ${p}).`,
      ),
      line("Added", added),
      Object.entries(FATES).map(([fate, label]) => line(label, rowsOf(fate).map(describeRow))),
    );
  }

  function topicHeading(question) {
    const href = client.url("/report", { ...question, token: client.token });
    return parts.heading(
      question.topic,
      html("a", { href, class: "report", target: "_blank", rel: "noopener" }, "Open the report"),
      client.saveButton("Save the report", `${dom.fileName(question.topic)}-report.html`, href),
    );
  }

  const listHeading = (body) =>
    parts.heading(
      body.topic ? `Your genes in ${body.topic}` : "Your genes",
      client.saveButton("Save the report", "list-report.html", "/api/list", {
        ...body,
        format: "html",
      }),
      client.saveButton("Save the rows", "gene_list.tsv", "/api/list", { ...body, format: "tsv" }),
    );

  function summary(result, heading) {
    const columns = [
      { label: "Community", cell: ({ label }, i) => [html("b", null, `C${i + 1} `), label] },
      { label: "Articles", numeric: true, cell: ({ articles }) => dom.number(articles) },
      {
        label: "Genes",
        cell: ({ genes, tentative }) => [
          genes.join(", "),
          tentative.length > 0 &&
            html("div", { class: "note" }, `Tentative: ${tentative.join(", ")}`),
        ],
      },
    ];
    return parts.card(
      heading,
      dom.facts([
        [dom.number(result.communities.length), "Communities"],
        [dom.number(result.genes), "Genes"],
        [dom.number(result.edges), "Links"],
        [dom.number(result.linking_articles), "Articles behind the links"],
      ]),
      account(result),
      result.rows && listAccount(result),
      unmatched(result),
      result.notes?.split("\n").map((line) => line && html("p", { class: "note" }, line)),
      dom.table(columns, result.communities, { page: 25, label: "Communities" }),
    );
  }

  async function askTopic(server, question) {
    const result = await server.ask(client.url("/api/communities", question));
    return { content: summary(result, topicHeading(question)) };
  }

  const askList = async (server, body) => ({
    content: summary(await server.ask("/api/list", body), listHeading(body)),
  });

  function show({ topic, select, list, add = 0 }) {
    const [ask, question] = list
      ? [askList, { list, topic, add: Number(add) }]
      : [askTopic, topic ? { topic, select } : null];
    return slot.show(question, (server) => ask(server, question));
  }

  return { show, slots: [slot] };
})();
