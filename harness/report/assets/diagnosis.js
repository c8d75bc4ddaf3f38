// The report's panel: what the system did with a mention, and what the key has instead.
function entityOf(mention) {
  const { text, entity, number, rank } = mention;
  const name = text.names[number] ?? wordsOf(entity[0], text);
  const which = entity.length > 1 ? ` mention ${rank + 1} of ${entity.length}` : " its only mention";
  return [numberOf(mention), excerpt(text, name), element("small", which)];
}

function errorLine({ type, other }) {
  const [name, , relation] = data.types[type];
  return [name, ...(other ? [`: ${relation} `, selection.buttonTo(other)] : [])];
}

// The error of the case that led here comes first, even where the mention itself is right.
function openingFor(mention, error) {
  const [key, found] = keyAndFound(mention), verdict = verdictOn(mention);
  const fault = (name, meaning) => element("p", element("span.fault", `${name}. `), meaning);
  error ??= verdict ? undefined : (key?.errors ?? found?.errors)?.[0];
  const lines = [error && fault(...data.types[error.type]), verdict && fault(`${verdict.sign} ${verdict.name}`, verdict.meaning)];
  if (error || verdict) return lines;
  if (!key || !found) return [element("p", "A singleton, which is not scored.")];
  if (found.antecedent) return [element("p", "The link is right.")];
  if (key.rank) return [element("p", "It is with an earlier mention of its entity in the key.")];
  return [element("p", found.rank ? "The key starts an entity here." : "Both start an entity here.")];
}

function rivalLine(rival, found, mentions) {
  const pass = rival.rule === found.rule ? "" : ` (${rival.rule})`;
  return [selection.buttonTo(mentionAt(mentions, rival)) ?? excerpt(rival.text, quoted(rival)), `: ${rival.why}${pass}`];
}

// Why the key's antecedent was not chosen, as far as the system recorded it.
function whyLost(found, right, mentions) {
  const { lost, antecedent } = found, theirs = right.counterpart;
  const isItself = lost && [right, theirs].some((one) => one?.start === lost.start && one.end === lost.end);
  if (isItself) return `${lost.why}${lost.rule === found.rule ? "" : ` (${lost.rule})`}`;
  const instead = lost ? [" Of its entity in the key, it weighed ", ...rivalLine(lost, found, mentions)] : [];
  if (!theirs) return ["The system has no such mention.", ...instead];
  if (theirs.entity === antecedent?.entity) {
    return ["The system has it in the same entity as the chosen antecedent, so another link joined the two.", ...instead];
  }
  if (antecedent && !found.rivals.length) return `The rule “${found.rule}” recorded no candidate but the one that it chose.`;
  const words = found.start - right.end, where = words > 0 ? `, ${counted(words, "word")} back` : "";
  return [`It is not among the candidates that the system recorded${where}.`, ...instead];
}

function linkRows(found, right, mentions) {
  const rightRow = right !== undefined && ["Right antecedent", selection.buttonTo(right) ?? "None"];
  if (!found) return [rightRow];
  const { antecedent, rule, evidence, probability, rivals, lost, entity, rank } = found;
  if (!found.hasLinks && !evidence && !rivals.length) {
    const note = element("small", "This system gives no links, so a mention is judged by the one before it in its entity.");
    return [["Mention before", [selection.buttonTo(entity[rank - 1]) ?? "None", rank > 0 && note]], rightRow];
  }
  const chance = probability === null || probability === undefined ? "" : `, probability ${probability.toFixed(2)}`;
  const isWrong = right && [WRONG_LINK, MISSED_LINK].includes(found.verdict);
  const others = rivals.filter(({ start, end }) => start !== lost?.start || end !== lost.end);
  const joiner = rank > 0 && found.joinedBy;
  return [
    ["Chosen antecedent", selection.buttonTo(antecedent) ?? "None"],
    rightRow,
    ["Why it lost", isWrong && whyLost(found, right, mentions)],
    ["Reason", antecedent ? [element("b", rule), chance, evidence && `: ${evidence}`] : evidence],
    ["Joined by", joiner && ["the link from ", selection.buttonTo(joiner.mention), ` (${joiner.rule})`]],
    ["Rivals", listOf(others.map((rival) => rivalLine(rival, found, mentions)))],
  ];
}

// `mentions` are all of the system's, and `error` is that of the current case.
function diagnose(mention, mentions, system, error) {
  const [key, found] = keyAndFound(mention), outer = selection.outerOf(mention);
  const errors = [key, found].flatMap((one) => one?.errors ?? []).map(errorLine);
  const differs = key && found && (key.start !== found.start || key.end !== found.end);
  const steps = [[-1, "previous"], [1, "next"]].map(([by, label]) => selection.buttonTo(mention.entity[mention.rank + by], label));
  const errorRow = ["Counted as", listOf(errors)], leadsWithError = error || !verdictOn(mention);
  const rows = [
    leadsWithError && errorRow,
    ...linkRows(found, key && (key.entity[key.rank - 1] ?? null), mentions),
    ["Entity in the key", key && entityOf(key)],
    [`Entity of ${system}`, found && entityOf(found)],
    [mention.side ? "The key's span" : "Span found", differs && selection.buttonTo(mention.counterpart)],
    !leadsWithError && errorRow,
    ["In its entity", mention.entity.length > 1 && steps],
    ["Inside", selection.buttonTo(outer)],
  ];
  return [element("h2", excerpt(mention.text, quoted(mention))), ...openingFor(mention, error), terms(rows.filter(Boolean))];
}
