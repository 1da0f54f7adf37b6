// The stage: takes in the feed, and draws everything from what it has heard.

import { keepAwake } from "../shared/awake.js";
import { clearsTheScreen, openFeed } from "../shared/feed.js";
import { suggestLanguage, switchLanguage } from "../shared/language.js";
import { givenSecret, takeSecret } from "../shared/memory.js";
import { Acting } from "./acting.js";
import { Captions } from "./captions.js";
import { Cast } from "./cast.js";
import { Controls } from "./controls.js";
import { showJoin } from "./join.js";
import { Playout } from "./playout.js";
import { Guests, groupsOf } from "./roster.js";
import { Script } from "./script.js";
import { showHeadings, showState, showTopic, stateOf } from "./signs.js";
import { Sound } from "./sound.js";

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

// As a room's widget it only watches, and its key must not take the place of the stage's own in this browser.
const isWidget = location.pathname.endsWith("/watch");
const key = isWidget ? givenSecret("key") : takeSecret("key");
/** @type {import("../shared/feed.js").FeedState | "connecting"} */
let link = key ? "connecting" : "unauthorized";
/** @type {import("../shared/feed.js").Scene | null} */
let scene = null;
let wasHeard = true;
let isDrawDue = false;

const isVoicing = () => link === "live" && scene?.voicing === true;

const guests = new Guests(drawSoon);
const script = new Script(drawSoon);
const cast = new Cast(part("cast"), drawSoon);
const acting = new Acting(cast.actors);
const captions = new Captions({ bubble: part("bubble"), aside: part("aside"), log: part("log") }, drawSoon);
const feed = key ? openFeed(key, { onFrame, onState }) : null;
const sound = new Sound((frame) => feed?.send(frame));
const playout = new Playout({
  onPlayed: (playId) => feed?.send({ type: "played", playId }),
  onPace: script.keepPace,
  onOutcome(outcome) {
    wasHeard = outcome;
    drawSoon();
  },
});
const controls = new Controls(part("controls"), {
  onSound: () => sound.turn(!isVoicing()),
  onVoices() {
    sound.toggleOwnVoices(isVoicing());
    drawSoon();
  },
  onLanguage() {
    switchLanguage();
    drawSoon();
  },
});

document.body.toggleAttribute("data-widget", isWidget);
draw();
if (isWidget) {
  addEventListener("hashchange", () => location.reload());
} else {
  sound.resume();
  keepAwake();
}

/** @param {import("../shared/feed.js").FeedState} state */
function onState(state) {
  link = state;
  if (state !== "live" && state !== "stalled") clearStage();
  if (state === "unauthorized") scene = null;
  suggestLanguage(scene?.language);
  drawSoon();
}

/** @param {import("../shared/feed.js").FeedFrame} frame */
function onFrame(frame) {
  const at = performance.now() - (frame.ageMs ?? 0);
  switch (frame.type) {
    case "scene":
      if (clearsTheScreen(scene, frame)) clearStage();
      if (!frame.voicing) playout.stop();
      scene = frame;
      suggestLanguage(scene.language);
      break;
    case "recap":
      clearStage();
      sound.repeat();
      break;
    case "line":
      guests.admit(frame.line.speaker, at);
      script.begin(frame, at);
      if (!frame.line.before) acting.forgetReactions();
      if (frame.ageMs === undefined) for (const reaction of frame.reactions) acting.react(reaction);
      if (frame.voice) playout.voice(frame);
      break;
    case "caption":
      guests.admit(frame.line.speaker, at);
      // Why nobody speaks is in the scene, which also tells when that is over.
      if (!frame.isNotice || frame.line.answers) script.caption(frame.line, frame.isNotice, at);
      break;
    case "speech":
      playout.takeSound(frame);
      break;
    case "done":
      playout.end(frame.playId);
      script.end(frame, at);
      break;
    case "react":
      acting.react(frame);
      break;
    case "retract":
      playout.retract(frame.key);
      script.retract(frame.key);
      break;
  }
  drawSoon();
}

function clearStage() {
  playout.stop();
  script.clear();
  acting.forgetReactions();
  for (const { id } of guests.all) guests.dismiss(id);
}

// A turn brings several frames at once. A hidden tab draws nothing, and still voices.
function drawSoon() {
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    draw();
  });
}

function draw() {
  const isLive = link === "live";
  const state = stateOf(link, scene);
  script.dropTheOld();
  // What a gateway that has stalled is doing is not known.
  const shown = isLive ? script : { main: null, aside: null, entries: [], isSounding: false };
  const line = shown.main?.line ?? null;
  const isHostSpeaking = line?.speaker.kind === "host";

  showHeadings({ headline: part("headline"), tagline: part("tagline"), systemVoice: part("system-voice-name") });
  
  showState(part("state"), state);
  showJoin(part("join"), isLive ? scene : null);
  controls.show({ isLive, isVoicing: isVoicing(), ownVoices: sound.ownVoices, wasHeard });
  part("system-voice").hidden = !scene?.hasSystemVoice && !isHostSpeaking;
  showTopic(part("topic"), scene);
  part("system-voice").toggleAttribute("data-talking", isHostSpeaking && shown.isSounding);
  document.body.toggleAttribute("data-captioned", line !== null);

  cast.show(groupsOf([...(scene?.participants ?? []), ...guests.all], scene?.venue ?? ""));
  captions.show(shown, cast);
  const thinking = state === "talking" ? (scene?.thinking ?? null) : null;
  const isResting = state === "resting" || state === "ended";
  acting.show({ line, isSounding: shown.isSounding, thinking, isResting }, part("system-voice"));
}
