"use strict";
/* global articles, client, dom, parts, places */
/* exported genesView */

/** The genes of a topic, best first; or those of two topics, side by side. */
const genesView = (() => {
  const { html } = dom;
  const slot = client.slot(dom.byId("genes"));
  const TOP = 200;

  const evidenceLink = (question, label, attributes) =>
    html("a", { href: places.address({ view: "evidence", ...question }), ...attributes }, label);

  const geneColumn = (topicOf) => ({
    label: "Gene",
    cell: (gene) => [
      evidenceLink(
        {
          gene: gene.symbol,
          ...(gene.basis === "neighbours" && { other: gene.via }),
          ...(gene.citation && { topic: topicOf(gene) }),
        },
        gene.symbol,
        { class: "symbol" },
      ),
      html("span", { class: "gene-name" }, gene.name),
    ],
  });

  const numberColumn = (label, value, hint) => ({
    label,
    hint,
    numeric: true,
    cell: (gene) => dom.number(value(gene), 2),
  });

  function suggestion({ basis, via, family, topic_name }) {
    if (basis === "neighbours") return `its neighbours, such as ${via}`;
    return topic_name ? `its name “${topic_name}”` : `a symbol in ${family}…, which ${via} has too`;
  }

  const sentenceColumn = ({ link_source }) => ({
    label: "Best sentence",
    cell(gene) {
      const { citation, id, symbol } = gene;
      if (!citation)
        return html(
          "p",
          { class: "linked" },
          `In no article of the topic; suggested by ${suggestion(gene)}.`,
        );
      const sentences = citation.sentences.slice(0, 1);
      const brief = sentences.length > 0 ? { ...citation, title: null, sentences } : citation;
      return articles.quote(brief, [{ id, symbol }], link_source);
    },
  });

  function ranking(result, { topic }) {
    const columns = [
      geneColumn(() => topic),
      numberColumn(
        "Score",
        (gene) => gene.score,
        "From 0, for no evidence, to 1 for the best gene",
      ),
      {
        label: "Articles",
        hint: "On the topic",
        numeric: true,
        cell: (gene) => [
          dom.number(gene.articles),
          gene.orthologue_articles > 0 &&
            html(
              "div",
              { class: "note" },
              `${dom.number(gene.orthologue_articles)} in other species`,
            ),
        ],
      },
      numberColumn("In all", (gene) => gene.corpus_articles, "Its articles on any topic"),
      {
        label: "Since",
        hint: "Its first dated article on the topic, and the recent trend",
        numeric: true,
        cell: ({ first_year, trend }) => [
          first_year || "–",
          trend && html("div", { class: "note" }, trend),
        ],
      },
      sentenceColumn(result),
    ];
    return dom.table(columns, result.genes, { page: 25, label: "Genes" });
  }

  function comparison(result, { topic, against }) {
    const groups = {
      topic: `Typical of ${topic}`,
      against: `Typical of ${against}`,
      shared: "In both, and typical of neither",
    };
    const columns = [
      geneColumn((gene) => (gene.typical_of === "against" ? against : topic)),
      numberColumn("First topic", (gene) => gene.articles, "Its articles there"),
      numberColumn("Second topic", (gene) => gene.against_articles, "Its articles there"),
      numberColumn("Ratio", (gene) => gene.fold, "Of its shares of the two topics' articles"),
      numberColumn("q-value", (gene) => gene.q),
      sentenceColumn(result),
    ];
    return Object.entries(groups).map(([kind, label]) => {
      const genes = result.genes.filter((gene) => gene.typical_of === kind);
      return (
        genes.length > 0 && [html("h3", null, label), dom.table(columns, genes, { page: 8, label })]
      );
    });
  }

  function answer(result, question) {
    const { topic, against } = question;
    const name = `${[topic, against]
      .filter(Boolean)
      .map((it) => dom.fileName(it))
      .join("-against-")}-genes.tsv`;
    return parts.card(
      parts.heading(
        against ? `${topic}, against ${against}` : topic,
        client.saveButton(
          "Save table",
          name,
          client.url("/api/genes", { ...question, top: 0, format: "tsv" }),
        ),
      ),
      dom.facts([
        [
          dom.number(result.articles),
          against ? "Articles on the first topic" : "Articles on the topic",
        ],
        Boolean(against) && [dom.number(result.against_articles), "On the second"],
        result.common_articles > 0 && [dom.number(result.common_articles), "On both"],
        !against && [dom.number(result.gene_articles), "With a gene"],
        !against && result.undated_articles > 0 && [dom.number(result.undated_articles), "Undated"],
      ]),
      html(
        "p",
        { class: "note" },
        articles.CAVEAT,
        result.genes.length < result.gene_count &&
          ` The page lists ${dom.number(result.genes.length)} genes, and the saved table all ${dom.number(result.gene_count)}.`,
      ),
      result.genes.length > 0
        ? (against ? comparison : ranking)(result, question)
        : html("p", null, "No gene was found."),
    );
  }

  const show = ({ topic, against }) =>
    slot.show(topic ? { topic, against } : null, async (server) => {
      const result = await server.ask(client.url("/api/genes", { topic, against, top: TOP }));
      return { content: answer(result, { topic, against }) };
    });

  return { show, slots: [slot] };
})();
