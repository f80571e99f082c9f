// What do the logs hold?

function recordTypesCard(choice) {
  const rows = choice.rows("record_types");
  const commands = [choice.report("coverage_types", EVERYTHING)];
  if (!rows.length) return { answer: "There are no records.", commands };
  const name = (row) => row.type ?? "no type";
  return {
    answer: [`The ${rows.length} commonest of `, bold(counted(rows[0].all_types, "type")), " of record."],
    body: ranking(
      rows.map((row) => ({ name: breakable(name(row)), amount: percent(row.share), parts: [[row.share, "grey"]] })),
    ),
    rows,
    columns: [
      ["Type", name],
      ["Records", (row) => whole(row.records)],
      ["Share", (row) => percent(row.share)],
    ],
    commands,
  };
}

function noveltiesCard(choice) {
  const rows = choice.rows("novelties");
  const commands = [choice.report("version_changes", EVERYTHING)];
  if (!rows.length) return { answer: "No version added a type or a key.", commands };
  const hasSeveral = new Set(rows.map((row) => row.client)).size > 1;
  // A page without text has the types, and only counts the keys.
  const entry = ([version, added]) => {
    const named = added.filter((row) => row.name !== null);
    const rest = added[0].additions - named.length;
    return [
      element("dt", version),
      element(
        "dd",
        named.map((row) => element(`code.${row.subject}`, row.name)),
        rest > 0 && element("small", named.length ? `and ${whole(rest)} more` : counted(rest, "key")),
      ),
    ];
  };
  return {
    answer: ["Each ", bold("type of record"), " and key, where it first appears."],
    body: element(
      "dl.versions",
      [
        ...Map.groupBy(rows, (row) => (hasSeveral ? `${row.client} ${row.version}` : row.version)),
      ].map(entry),
    ),
    commands,
  };
}
