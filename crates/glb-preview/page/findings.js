// What the gate found. Clicking a finding shows its clip, its bone's weights and its place.

import { SphereGeometry } from 'three';
import { REST_POSE } from './clips.js';
import { box, choose, make } from './dom.js';
import { overlay } from './skeleton.js';

/** @import { Data, Finding } from './data.js' */
/** @import { Model } from './model.js' */
/** @import { Viewport } from './viewport.js' */

/** As a share of the model's size. */
const MARK_RADIUS = 0.03;

/** @type {(data: Data, model: Model, viewport: Viewport) => void} */
export function setUpFindings(data, model, viewport) {
  const mark = overlay(new SphereGeometry(MARK_RADIUS * model.size, 12, 8), 0xff40ff);
  mark.material.wireframe = true;
  mark.visible = false;
  viewport.scene.add(mark);
  box('clips').addEventListener('change', () => (mark.visible = false));

  /** @param {Finding} finding */
  function show({ bone, clip, at }) {
    const joint = data.skeleton.joints.findIndex(({ name }) => name === bone);
    choose('clips', clip === undefined ? REST_POSE : data.clips.indexOf(clip));
    if (joint >= 0) choose('bones', joint);
    choose('show-weights', joint >= 0);
    mark.visible = at !== undefined;
    if (at) mark.position.fromArray(at);
  }

  for (const finding of data.findings) {
    const button = make('button', make('b', finding.code), ` ${finding.message}`);
    button.onclick = () => show(finding);
    box('findings').append(Object.assign(make('li', button, make('code', finding.fix)), { className: finding.severity }));
  }
  const passes = data.findings.every((finding) => finding.severity !== 'error');
  box('verdict').textContent = passes ? 'Passes the gate' : 'Fails the gate';
}
