// Moving joints, mirroring them, and saving them as a file for `glb-rig --skeleton`.

import { Vector2, Vector3 } from 'three';
import { REST_POSE } from './clips.js';
import { box, choose, element, input, make } from './dom.js';

/** @import { Data } from './data.js' */
/** @import { Model } from './model.js' */
/** @import { Viewport } from './viewport.js' */

/** How near a joint, in pixels, a press has to be. */
const GRIP = 12;
const AXES = /** @type {const} */ (['x', 'y', 'z']);

/** @type {(fields: object) => [string, unknown][]} */
const present = (fields) => Object.entries(fields).filter(([, value]) => value !== null);

/**
 * One bone to a line.
 * @type {(data: Data, places: Vector3[], decimals: number) => string}
 */
function skeletonFile({ skeleton }, places, decimals) {
  /** @type {(key: string, value: unknown) => unknown} */
  const rounded = (_key, value) => (typeof value === 'number' ? Number(value.toFixed(decimals)) : value);
  const bones = skeleton.joints.flatMap(({ key, fields }, index) => {
    const at = places[index].toArray();
    const value = present(fields).length > 0 ? { at, ...Object.fromEntries(present(fields)) } : at;
    return key === null ? [] : [`    ${JSON.stringify(key)}: ${JSON.stringify(value, rounded)}`];
  });
  const heading = present(skeleton.heading).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  return `{\n${heading.join('')}  "bones": {\n${bones.join(',\n')}\n  }\n}\n`;
}

/**
 * Returns the joints' places, which it keeps up to date.
 * @type {(data: Data, model: Model, viewport: Viewport) => Vector3[]}
 */
export function setUpEditor(data, model, viewport) {
  const { joints, middle } = data.skeleton;
  const places = joints.map((joint) => new Vector3(...joint.at));
  const [center, left] = [middle.center, middle.left].map((point) => new Vector3(...point));
  const decimals = Math.min(Math.max(4 - Math.floor(Math.log10(model.size)), 0), 20);
  const chosen = () => element('bones', HTMLSelectElement).selectedIndex;
  /** @type {Vector3[][]} */
  const history = [];
  const remember = () => history.push(places.map((place) => place.clone()));

  function refresh() {
    for (const axis of AXES) {
      input(axis).value = places[chosen()][axis].toFixed(decimals);
      input(axis).disabled = joints[chosen()].key === null;
    }
    viewport.redraw();
  }

  /** @param {number} index */
  function copyToTwin(index) {
    const { twin } = joints[index];
    if (twin !== index) places[twin].copy(places[index]).sub(center).reflect(left).add(center);
  }

  /** @type {(index: number, place: Vector3) => void} */
  function move(index, place) {
    places[index].copy(place);
    if (input('mirror').checked) copyToTwin(index);
    refresh();
  }

  /** @param {PointerEvent} press */
  function grab(press) {
    const from = new Vector2(press.clientX, press.clientY);
    // Joints hide each other from the side, and then the chosen one wins.
    const gaps = places.map((place, index) => {
      const gap = joints[index].key === null ? Infinity : viewport.toScreen(place).distanceTo(from);
      return index === chosen() ? gap / 2 - 1 : gap;
    });
    const index = gaps.indexOf(Math.min(...gaps));
    if (!input('edit').checked || press.button !== 0 || press.target !== viewport.canvas || gaps[index] > GRIP) return;
    // The camera's controls must not hear of this press.
    press.stopPropagation();
    remember();
    choose('bones', index);
    const start = places[index].clone();
    const drag = new AbortController();
    /** @param {PointerEvent} event */
    const follow = (event) => move(index, viewport.toWorldStep(new Vector2(event.clientX, event.clientY).sub(from)).add(start));
    addEventListener('pointermove', follow, { signal: drag.signal });
    for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => drag.abort(), { signal: drag.signal });
  }

  if (joints.length === 0) return places;
  addEventListener('pointerdown', grab, { capture: true });
  input('edit').addEventListener('change', () => {
    const editing = input('edit').checked;
    choose('clips', REST_POSE);
    input('edit').checked = editing;
    box('editor').hidden = !editing;
    for (const { node, bound } of editing ? joints : []) {
      model.nodes[node].position.fromArray(bound.position);
      model.nodes[node].quaternion.fromArray(bound.quaternion);
      model.nodes[node].scale.fromArray(bound.scale);
    }
    refresh();
  });
  box('clips').addEventListener('change', () => {
    input('edit').checked = false;
    box('editor').hidden = true;
  });
  box('bones').addEventListener('change', refresh);
  for (const axis of AXES) {
    input(axis).addEventListener('change', () => {
      const typed = input(axis).valueAsNumber;
      if (!Number.isFinite(typed)) return refresh();
      remember();
      move(chosen(), Object.assign(places[chosen()].clone(), { [axis]: typed }));
    });
  }
  for (const side of ['left', 'right']) {
    box(`copy-${side}`).onclick = () => {
      remember();
      joints.forEach((joint, index) => joint.side === side && copyToTwin(index));
      refresh();
    };
  }
  box('undo').onclick = () => {
    history.pop()?.forEach((place, index) => places[index].copy(place));
    refresh();
  };
  box('save').onclick = () => {
    const href = `data:application/json,${encodeURIComponent(skeletonFile(data, places, decimals))}`;
    Object.assign(make('a'), { href, download: 'skeleton.json' }).click();
  };
  box('rig-command').textContent = data.rigCommand;
  return places;
}
