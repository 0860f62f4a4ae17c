// The review page's keys. The server holds the queue and draws the cards; this posts decisions and swaps cards in.

const $ = (selector) => document.querySelector(selector);
const candidates = () => [...document.querySelectorAll(".candidate")];
const current = () => $(".candidate.current");
const cardNumber = () => Number($("#card").dataset.number ?? 0);
const filters = Object.fromEntries(new FormData($("#filters")));
const UNDECIDED = "undo";

// Each tab undoes its own decisions, also after a reload.
const past = JSON.parse(sessionStorage.getItem("past") ?? "[]");
const keepPast = () => sessionStorage.setItem("past", JSON.stringify(past.slice(-200)));

// Keys may come faster than the disk. They take turns, and a failure drops those that were typed ahead.
let turn = Promise.resolve();
let failures = 0;
function inTurn(action) {
  const failuresThen = failures;
  turn = turn.then(() => failures === failuresThen && action()).catch((error) => {
    failures += 1;
    say(error instanceof TypeError ? "The server does not answer. Start it again, and repeat this pair." : error.message, "problem");
  });
}

function say(text, kind = "") {
  $("#status").textContent = text;
  $("#status").className = kind;
}

function select(candidate) {
  current()?.classList.remove("current");
  candidate?.classList.add("current");
  candidate?.scrollIntoView({ block: "nearest" });
}

function selectUndecided(from = 0) {
  const all = candidates();
  select([...all.slice(from), ...all].find((each) => each.dataset.state === UNDECIDED) ?? all[0]);
}

async function show(place, from = 0) {
  const before = cardNumber();
  const response = await fetch("/review?" + new URLSearchParams({ ...filters, ...place }));
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.querySelector(".lead")?.textContent ?? response.statusText);
  for (const part of ["#card", "#progress"]) $(part).replaceWith(page.querySelector(part));
  if (cardNumber() !== before) $("#card h1").scrollIntoView({ block: "nearest" });
  selectUndecided(cardNumber() === before ? from : 0);
}

async function post(source, target, state, seen) {
  const [decision, ...category] = state.split(":");
  const response = await fetch("/review?" + new URLSearchParams(filters), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ decision, category: category.join(":"), source, target, seen }),
  });
  if (response.status === 409) await show({ card: cardNumber() });
  if (!response.ok) throw new Error("Not saved. " + (await response.text()));
}

async function record(target, state, seen) {
  const source = JSON.parse($("#card").dataset.word);
  await post(source, target, state, seen);
  past.push({ source, target, state, seen, card: cardNumber() });
  keepPast();
  const [decision] = state.split(":");
  const done = { accept: "Accepted", reject: "Rejected", add: "Added" }[decision];
  return () => say(`${done}: ${source[0]} – ${target[0]}`, decision);
}

async function decide(state) {
  const candidate = current();
  if (!candidate) return;
  const place = candidates().indexOf(candidate);
  const confirm = await record(JSON.parse(candidate.dataset.word), state, candidate.dataset.state);
  await show({ next: cardNumber() }, place);
  confirm();
}

async function add(lemma) {
  const { word, language } = $("#card").dataset;
  if (!word || !lemma) return;
  const confirm = await record([lemma, JSON.parse(word)[1], language], "add", UNDECIDED);
  await show({ card: cardNumber() });
  confirm();
}

async function undo() {
  const last = past.at(-1);
  if (!last) return say("There is nothing to undo in this tab.");
  try {
    await post(last.source, last.target, last.seen, last.state);
    past.pop();
  } catch (error) {
    if (!(error instanceof TypeError)) past.pop(); // It was refused, and would be again.
    throw error;
  } finally {
    keepPast();
  }
  await show({ card: last.card });
  const same = (each) => JSON.stringify(JSON.parse(each.dataset.word)) === JSON.stringify(last.target);
  select(candidates().find(same) ?? current());
  say(`Undone: ${last.source[0]} – ${last.target[0]}`);
}

async function move(step) {
  const neighbour = candidates()[candidates().indexOf(current()) + step];
  if (neighbour) return select(neighbour);
  await show({ card: cardNumber() + step });
  select(candidates().at(step > 0 ? 0 : -1));
}

const actions = {
  a: () => decide("accept"),
  r: () => decide("reject"),
  s: () => show({ next: cardNumber() + 1 }),
  u: undo,
  j: () => move(1),
  k: () => move(-1),
  arrowdown: () => move(1),
  arrowup: () => move(-1),
};
for (const { dataset } of document.querySelectorAll("[data-category]")) {
  actions[dataset.key] = () => decide(`reject:${dataset.category}`);
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (key === "escape") return document.activeElement.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("form")) return;
  if (key !== "m" && !Object.hasOwn(actions, key)) return;
  event.preventDefault();
  if (key === "m") $("#adding input").focus();
  else if (!event.repeat) inTurn(actions[key]); // A key held down must not decide a page of pairs.
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-key]");
  if (button) inTurn(actions[button.dataset.key]);
  else if (event.target.closest(".candidate")) select(event.target.closest(".candidate"));
});

$("#adding").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = event.target.lemma;
  const lemma = field.value.trim();
  inTurn(() => add(lemma));
  field.value = "";
  field.blur();
});

$("#filters").addEventListener("change", (event) => event.currentTarget.requestSubmit());
selectUndecided();
