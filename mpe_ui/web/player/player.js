// The rollout player: a clock over a recording. The parts show whatever moment it has come to.

/** @import { Ask, Beat, Show } from "./types.js" */
import { clamp, html } from "../shared/svg.js";
import { Board } from "./board.js";
import { Controls, addFinders, addSwitch, obeyKey } from "./controls.js";
import { Narration } from "./narration.js";
import { beatsOf, movesOf } from "./rounds.js";
import { Side } from "./side.js";
import { Steerer } from "./steering.js";

// A beat moves for this long, and then rests while its sentence is read. In milliseconds, at speed 1.
const MOTION = 750;
const REST = 1100;
const LONG_HORIZON = 6;

export class Player {
  stop = 0;
  beat = 0;
  /** @type {Beat[]} */
  beats = [];
  playing = false;
  speed = 1;
  /** Whether separate rollouts are shown beside the coupled ones. */
  paired;
  #show;
  /** Since the beat began. */
  #elapsed = MOTION;
  #frame = 0;
  #visible = true;
  /** @type {{pointed: number | null, picked: number | null}} */
  #trace = { pointed: null, picked: null };
  #calm = matchMedia("(prefers-reduced-motion: reduce)");
  #listeners = new AbortController();
  #narration;
  #board;
  #controls;
  #side;
  #switch;
  #steerer;
  #watcher;

  /** @param {Node} parent @param {Show} show @param {Ask} [ask] */
  constructor(parent, show, ask) {
    const { reel, form, projector } = (this.#show = show);
    const compact = form === "compact";
    this.paired = Boolean(show.independent);
    this.root = html("div", { class: `player ${form}${projector ? " projector" : ""}` });
    parent.appendChild(this.root);
    const frame = html("div", { class: "frame" }, this.root);
    const onPoint = (/** @type {number | null} */ pointed) => this.#retrace({ pointed });
    this.#narration = new Narration(frame);
    this.#board = new Board(frame, show, onPoint, ask);
    this.#controls = new Controls(frame, this, compact);
    const options = html("div", { class: "options" }, frame);
    this.#side = compact ? null : new Side(frame, show, onPoint, (picked) => this.#retrace({ picked }));
    this.#switch = !compact && reel.unit === "draw" ? addSwitch(options, this) : null;
    this.#steerer = this.#switch && ask ? new Steerer(options, this.#board.coupled, this, ask) : null;
    if (form === "full") addFinders(options, this);
    if (show.keys) {
      const { signal } = this.#listeners;
      document.addEventListener("keydown", (event) => this.#visible && obeyKey(event, this), { signal });
    }
    this.#watcher = new IntersectionObserver((entries) => {
      this.#visible = entries[entries.length - 1].isIntersecting;
      this.#run();
    });
    this.#watcher.observe(this.root);
    // A lecturer starts it when the room is ready.
    this.playing = !this.#calm.matches && (compact || (form === "full" && !projector));
    this.#open(0, compact && !this.playing ? Infinity : 0);
  }

  get reel() {
    return this.#show.reel;
  }

  destroy() {
    cancelAnimationFrame(this.#frame);
    this.#listeners.abort();
    this.#watcher.disconnect();
    this.#board.destroy();
    this.#side?.destroy();
    this.root.remove();
  }

  /** Keep what the user set on the player that this one replaces. @param {Player} other */
  takeOver(other) {
    this.speed = other.speed;
    this.playing = other.playing;
    if (this.#switch && this.#show.independent === other.#show.independent)
      this.paired = this.#switch.checked = other.paired;
    const same = other.reel.id === this.reel.id;
    if (same) this.stop = other.stop;
    if (same && this.#steerer) this.#steerer.steered = other.#steerer?.steered ?? null;
    this.#open(same ? other.stop : 0, same ? other.beat : 0);
  }

  /** The same recording again, perhaps with another window or a hand-chosen round. @param {Show} show */
  update(show) {
    const differs = (/** @type {(show: Show) => unknown} */ part) =>
      JSON.stringify(part(show)) !== JSON.stringify(part(this.#show));
    const [steered, moved] = [differs(({ steered }) => steered), differs(({ reel }) => reel.scene.window)];
    if (!steered && !moved) return;
    this.#show = show;
    if (steered && show.steered?.stop === this.stop) this.#steerer?.accept(show.steered);
    else {
      // The answer came after the user had moved on to another round.
      if (steered && show.steered) this.#steerer?.withdraw();
      this.#load(this.stop);
      this.#present();
    }
  }

  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.#elapsed >= MOTION) this.#advance();
    else this.#present();
  }

  pause() {
    if (this.playing) this.toggle();
  }

  /** @param {1 | -1} direction */
  step(direction) {
    this.playing = false;
    if (direction > 0) this.#advance();
    else if (this.beat > 0 || this.stop === 0) this.#goTo(this.beat - 1, MOTION);
    else this.#open(this.stop - 1, Infinity);
  }

  /** @param {1 | -1} direction */
  skip(direction) {
    this.#open(clamp(this.stop + direction, 0, this.reel.stops.length - 1), 0);
  }

  restart() {
    this.#open(0, 0);
  }

  /** Show the present moment again, after a change in what the round holds. */
  reopen() {
    this.#open(this.stop, this.beats[this.beat].kind === "done" ? Infinity : this.beat);
  }

  /** @param {number} beat */
  scrub(beat) {
    this.playing = false;
    this.#goTo(beat, MOTION);
  }

  /** Show the end of a round. @param {number} stop */
  seek(stop) {
    this.playing = false;
    this.#open(stop, Infinity);
  }

  /** Show a layer's draws in a round. @param {number} stop @param {number} layer */
  visit(stop, layer) {
    this.playing = false;
    this.#load(stop);
    const draws = this.beats.findIndex((at) => at.layer === layer && ["draw", "finish"].includes(at.kind));
    this.#goTo(draws, 0);
  }

  #advance() {
    if (this.beat < this.beats.length - 1) this.#goTo(this.beat + 1, 0);
    else this.#open((this.stop + 1) % this.reel.stops.length, 0);
  }

  /** @param {number} stop @param {number} beat */
  #open(stop, beat) {
    this.#load(stop);
    this.#goTo(beat, MOTION);
  }

  /** @param {number} stop */
  #load(stop) {
    if (stop !== this.stop && this.#steerer?.steered) this.#steerer.withdraw();
    this.stop = stop;
    const { coupled, separate } = this.reel.stops[stop];
    const shown = [this.#steerer?.steered?.round ?? coupled, ...(this.paired ? [separate] : [])];
    const rounds = shown.map((round) => movesOf(this.reel, round));
    this.beats = beatsOf(rounds);
    this.#board.load(this.reel, rounds, this.beats);
  }

  /** @param {number} beat @param {number} elapsed */
  #goTo(beat, elapsed) {
    this.beat = clamp(beat, 0, this.beats.length - 1);
    this.#elapsed = elapsed;
    this.#present();
    this.#board.keepInWindow(this.beats[this.beat].layer);
  }

  #present() {
    const { reel, stop, playing } = this;
    const beat = this.beats[this.beat];
    const moment = { reel, stop, beat, rounds: this.#board.rounds, steered: Boolean(this.#steerer?.steered) };
    Object.assign(this.root.dataset, { beat: beat.kind, layer: beat.layer, round: reel.stops[stop].number });
    this.#narration.show(moment, playing);
    this.#board.caption(beat);
    this.#controls.refresh();
    this.#side?.show(moment);
    this.#steerer?.refresh(beat.layer);
    this.#paint();
    this.#run();
  }

  #paint() {
    const linear = this.#calm.matches ? 1 : Math.min(this.#elapsed / MOTION, 1);
    this.#board.show(this.beat, linear * linear * (3 - 2 * linear));
  }

  /** Frames are asked for only while something moves or is about to. */
  #run(before = performance.now()) {
    cancelAnimationFrame(this.#frame);
    if (!this.#visible || (!this.playing && this.#elapsed >= MOTION)) return;
    this.#frame = requestAnimationFrame((now) => {
      const moving = this.#elapsed < MOTION;
      this.#elapsed += clamp(now - before, 0, 100) * this.speed;
      const done = this.beats[this.beat].kind === "done";
      const rest = done ? 1.5 * REST : this.reel.horizon > LONG_HORIZON ? REST / 5 : REST;
      if (this.playing && this.#elapsed >= MOTION + rest) {
        const over = done && this.stop === this.reel.stops.length - 1 && this.#show.form !== "compact";
        if (over) this.pause();
        else this.#advance();
      } else if (moving) this.#paint();
      this.#run(now);
    });
  }

  /** A policy that is pointed at goes before one that was picked.
   * @param {{pointed?: number | null, picked?: number | null}} change */
  #retrace(change) {
    const before = this.#trace.pointed ?? this.#trace.picked;
    const { pointed, picked } = Object.assign(this.#trace, change);
    if ((pointed ?? picked) === before) return;
    this.#board.trace(pointed ?? picked);
    this.#side?.trace(pointed ?? picked);
  }
}
