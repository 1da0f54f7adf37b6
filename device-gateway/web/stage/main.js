// The stage: takes in the feed, and draws everything from what it has heard.

import { keepAwake } from "../shared/awake.js";
import { openFeed } from "../shared/feed.js";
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
const captions = new Captions({ bubble: part("bubble"), aside: part("aside"), log: part("log") });
const feed = key ? openFeed(key, { onFrame, onState }) : null;
const sound = new Sound((frame) => feed?.send(frame));
const playout = new Playout({
  onPlayed: (playId) => feed?.send({ type: "played", playId }),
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
  if (state === "live") sound.repeat();
  else clearStage();
  if (state === "unauthorized") scene = null;
  suggestLanguage(scene?.language);
  drawSoon();
}

/** @param {import("../shared/feed.js").FeedFrame} frame */
function onFrame(frame) {
  switch (frame.type) {
    case "scene":
      // Whatever made the operator press stop should not stay on the screen.
      if (frame.conversation !== scene?.conversation || (frame.silenced && !scene.silenced)) clearStage();
      if (!frame.voicing) playout.stop();
      scene = frame;
      suggestLanguage(scene.language);
      break;
    case "line":
      if (frame.line.speaker.kind === "person") guests.admit(frame.line.speaker);
      script.begin(frame);
      if (!frame.line.before) acting.forgetReactions();
      for (const reaction of frame.reactions) acting.react(reaction);
      if (frame.voice) playout.voice(frame);
      break;
    case "caption":
      if (scene?.silenced) break;
      if (frame.line.speaker.kind === "person") guests.admit(frame.line.speaker);
      script.caption(frame.line, frame.isNotice);
      break;
    case "speech":
      playout.takeSound(frame);
      break;
    case "done":
      playout.end(frame.playId);
      script.end(frame.playId);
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
  const line = script.main?.line ?? null;
  const isHostSpeaking = line?.speaker.kind === "host";

  showHeadings({ headline: part("headline"), tagline: part("tagline"), systemVoice: part("system-voice-name") });
  showTopic(part("topic"), scene);
  showState(part("state"), state);
  showJoin(part("join"), isLive ? (scene?.join ?? null) : null);
  controls.show({ isLive, isVoicing: isVoicing(), ownVoices: sound.ownVoices, wasHeard });
  part("system-voice").hidden = !scene?.hasSystemVoice && !isHostSpeaking;
  part("system-voice").toggleAttribute("data-talking", isHostSpeaking && script.isSounding);
  document.body.toggleAttribute("data-captioned", line !== null);

  cast.show(groupsOf([...(scene?.participants ?? []), ...guests.all], scene?.venue ?? ""));
  captions.show(script, cast);
  const thinking = state === "talking" ? (scene?.thinking ?? null) : null;
  const isResting = state === "resting" || state === "ended";
  acting.show({ line, isSounding: script.isSounding, thinking, isResting }, part("system-voice"));
}
