// The list of clips, and the scrubber.

import { AnimationMixer, LoopOnce } from 'three';
import { box, element, input } from './dom.js';

/** @import { AnimationAction } from 'three' */
/** @import { Data } from './data.js' */
/** @import { Model } from './model.js' */
/** @import { Viewport } from './viewport.js' */

export const REST_POSE = -1;
const MOST_ROWS = 10;

/** @type {(data: Data, model: Model, viewport: Viewport) => void} */
export function setUpClips(data, model, viewport) {
  const list = element('clips', HTMLSelectElement);
  const scrubber = input('time');
  const mixer = new AnimationMixer(model.scene);
  /** @type {AnimationAction | undefined} */
  let action;
  let playing = true;

  /** @param {number} seconds */
  function seek(seconds) {
    if (action) {
      action.time = seconds;
      mixer.update(0);
    }
    scrubber.valueAsNumber = seconds;
    box('clock').textContent = `${seconds.toFixed(2)} s`;
    viewport.redraw();
  }

  /** @param {boolean} plays */
  function setPlaying(plays) {
    playing = plays;
    box('play').textContent = plays ? 'Pause' : 'Play';
    viewport.redraw();
  }

  list.append(new Option('Rest pose', String(REST_POSE)), ...data.clips.map((name, n) => new Option(name, String(n))));
  list.size = Math.min(list.length, MOST_ROWS);
  list.addEventListener('change', () => {
    mixer.stopAllAction();
    model.toRestPose();
    const clip = model.animations[Number(list.value)];
    action = clip && mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
    scrubber.max = String(clip?.duration ?? 0);
    seek(0);
  });
  scrubber.addEventListener('input', () => {
    setPlaying(false);
    seek(scrubber.valueAsNumber);
  });
  box('play').onclick = () => setPlaying(!playing);
  box('clips-section').hidden = data.clips.length === 0;
  viewport.beforeDrawing.push((elapsed) => {
    const duration = action?.getClip().duration;
    if (playing && action && duration) seek((action.time + elapsed) % duration);
  });
}
