// The rollout player: a clock over a recording. The parts show whatever moment it has come to.

/** @import { Ask, Beat, Show, Tracing } from "./types.js" */
import { clamp, html } from "../shared/svg.js";
import { Board } from "./board.js";
import { Controls, addFinders, addSwitch, obeyKey } from "./controls.js";
import { Narration } from "./narration.js";
import { beatsOf, movesOf } from "./rounds.js";
import { Side } from "./side.js";
import { OutcomePicker } from "./steering.js";

// A beat moves for this long, and then rests while its sentence is read. In milliseconds, at speed 1.
const MOTION = 750;
const REST = 1100;
const LONG_HORIZON = 6;

export class Player {
  /** Among the kept rounds. */
  index = 0;
  beat = 0;
  /** @type {Beat[]} */
  beats = [];
  playing = false;
  speed = 1;
  /** Whether separate rollouts are shown beside the coupled ones. */
  paired;
  /** Whether a scenario that has a map is shown on it. */
  onMap = true;
  #show;
  /** Since the beat began. */
  #elapsed = MOTION;
  #frame = 0;
  #visible = true;
  #filming = false;
  /** @type {Tracing} */
  #trace = { pointed: null, picked: null };
  #calm = matchMedia("(prefers-reduced-motion: reduce)");
  #listeners = new AbortController();
  #narration;
  #board;
  #controls;
  #side;
  #switch;
  #mapSwitch;
  #picker;
  #watcher;

  /** @param {Node} parent @param {Show} show @param {Ask} [ask] */
  constructor(parent, show, ask) {
    const { data, form, projector } = (this.#show = show);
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
    this.#mapSwitch = !compact && data.map ? addSwitch(options, this, "onMap", "Map") : null;
    const pairable = !compact && data.unit === "sample";
    this.#switch = pairable ? addSwitch(options, this, "paired", "Show separate rollouts too") : null;
    this.#picker = this.#switch && ask ? new OutcomePicker(options, this.#board.coupled, this, ask) : null;
    this.#board.coupled.graph.offerFullScreen(this.root);
    if (!compact)
      this.#board.offerFiles(
        () => this.#narration.text,
        (film) => this.#playOnce(film),
      );
    if (form === "full") addFinders(options, this);
    if (show.keys) {
      const { signal } = this.#listeners;
      addEventListener("keydown", (event) => this.#visible && obeyKey(event, this), {
        capture: true,
        signal,
      });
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

  get data() {
    return this.#show.data;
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
    if (this.#mapSwitch) this.onMap = this.#mapSwitch.checked = other.onMap;
    if (this.#switch && this.#show.independent === other.#show.independent)
      this.paired = this.#switch.checked = other.paired;
    const traced = other.data.policies[other.#trace.picked ?? -1]?.name;
    const picked = this.data.policies.findIndex(({ name }) => name === traced);
    if (picked >= 0) this.#retrace({ picked });
    const same = other.data.id === this.data.id;
    if (same) this.index = other.index;
    if (same && this.#picker) this.#picker.steered = other.#picker?.steered ?? null;
    this.#open(same ? other.index : 0, same ? other.beat : 0);
  }

  /** Take the same recording again, perhaps with another window or a hand-chosen round. Returns false if
   * another player is needed. @param {Show} show */
  update(show) {
    const differs = (/** @type {(show: Show) => unknown} */ part) =>
      JSON.stringify(part(show)) !== JSON.stringify(part(this.#show));
    if (
      differs(({ data, form, projector, independent, keys }) => [data.id, form, projector, independent, keys])
    )
      return false;
    if (differs(({ data }) => data.scene.window)) {
      this.#show = show;
      this.#load(this.index);
      this.#present();
    }
    if (show.steered) this.#picker?.receive(show.steered, show.data);
    return true;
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
    else if (this.beat > 0 || this.index === 0) this.#goTo(this.beat - 1, MOTION);
    else this.#open(this.index - 1, Infinity);
  }

  /** @param {1 | -1} direction */
  skip(direction) {
    this.#open(clamp(this.index + direction, 0, this.data.kept.length - 1), 0);
  }

  restart() {
    this.#open(0, 0);
  }

  /** Show the present moment again, after a change in what the round holds. */
  reopen() {
    this.#open(this.index, this.beats[this.beat].kind === "done" ? Infinity : this.beat);
  }

  /** @param {number} beat */
  scrub(beat) {
    this.playing = false;
    this.#goTo(beat, MOTION);
  }

  /** Show the end of a round. @param {number} index */
  seek(index) {
    this.playing = false;
    this.#open(index, Infinity);
  }

  /** Show a layer's samples in a round. @param {number} index @param {number} layer */
  visit(index, layer) {
    this.playing = false;
    this.#load(index);
    const draws = this.beats.findIndex((at) => at.layer === layer && ["draw", "finish"].includes(at.kind));
    this.#goTo(draws, 0);
  }

  /** Play this round from its start to its end, or until the user pauses.
   * @param {(going: () => boolean) => Promise<Blob>} film */
  async #playOnce(film) {
    this.#filming = this.playing = true;
    this.#goTo(0, MOTION);
    try {
      return await film(() => this.playing && this.root.isConnected);
    } finally {
      this.#filming = false;
    }
  }

  #advance() {
    if (this.beat < this.beats.length - 1) this.#goTo(this.beat + 1, 0);
    else this.#open((this.index + 1) % this.data.kept.length, 0);
  }

  /** @param {number} index @param {number} beat */
  #open(index, beat) {
    this.#load(index);
    this.#goTo(beat, MOTION);
  }

  /** @param {number} index */
  #load(index) {
    if (index !== this.index) this.#picker?.withdraw();
    this.index = index;
    const { coupled, separate } = this.data.kept[index];
    const rounds = [this.#picker?.steered?.moves ?? movesOf(this.data, coupled)];
    if (this.paired) rounds.push(movesOf(this.data, separate));
    this.beats = beatsOf(rounds);
    this.#board.load(this.data, rounds, this.beats, this.onMap);
  }

  /** @param {number} beat @param {number} elapsed */
  #goTo(beat, elapsed) {
    this.beat = clamp(beat, 0, this.beats.length - 1);
    this.#elapsed = elapsed;
    this.#present();
    this.#board.keepInWindow(this.beats[this.beat].layer);
  }

  #present() {
    const { data, index, playing } = this;
    const beat = this.beats[this.beat];
    const moment = { data, index, beat, rounds: this.#board.rounds, steered: Boolean(this.#picker?.steered) };
    Object.assign(this.root.dataset, { beat: beat.kind, layer: beat.layer, round: data.kept[index].number });
    this.#narration.show(moment, playing);
    this.#board.caption(beat);
    this.#controls.refresh();
    this.#side?.show(moment);
    this.#picker?.refresh(beat.layer);
    this.#paint();
    this.#run();
  }

  #paint() {
    const linear = this.#calm.matches && !this.#filming ? 1 : Math.min(this.#elapsed / MOTION, 1);
    this.#board.show(this.beat, linear * linear * (3 - 2 * linear));
  }

  /** Frames are asked for only while something moves or is about to. */
  #run(before = performance.now()) {
    cancelAnimationFrame(this.#frame);
    if (!(this.#visible || this.#filming) || (!this.playing && this.#elapsed >= MOTION)) return;
    this.#frame = requestAnimationFrame((now) => {
      const moving = this.#elapsed < MOTION;
      this.#elapsed += clamp(now - before, 0, 100) * this.speed;
      const done = this.beats[this.beat].kind === "done";
      const rest = done ? 1.5 * REST : this.data.horizon > LONG_HORIZON ? REST / 5 : REST;
      if (this.playing && this.#elapsed >= MOTION + rest) {
        const last = this.index === this.data.kept.length - 1 && this.#show.form !== "compact";
        if (done && (last || this.#filming)) this.pause();
        else this.#advance();
      } else if (moving) this.#paint();
      this.#run(now);
    });
  }

  /** @param {Partial<Tracing>} change */
  #retrace(change) {
    const [before, now] = [this.#trace, { ...this.#trace, ...change }];
    if (now.pointed === before.pointed && now.picked === before.picked) return;
    this.#trace = now;
    this.#board.trace(now);
    this.#side?.trace(now);
    if (now.picked !== before.picked && this.beats.length) this.#present();
  }
}
