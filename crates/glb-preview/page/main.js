// Starts the viewer. The exports are for scripts that drive the page.

import { REST_POSE, setUpClips } from './clips.js';
import { box, choose } from './dom.js';
import { setUpEditor } from './editor.js';
import { setUpFindings } from './findings.js';
import { loadModel } from './model.js';
import { setUpMorphs } from './morphs.js';
import { setUpSkeleton } from './skeleton.js';
import { createViewport } from './viewport.js';
import { setUpWeights } from './weights.js';

/** @type {import('./data.js').Data} */
export const data = JSON.parse(box('data').textContent);
document.title = box('title').textContent = data.title;

export const model = await loadModel(box('model').textContent);
export const viewport = createViewport(model);
setUpClips(data, model, viewport);
setUpMorphs(data, model, viewport);
setUpWeights(data, model, viewport);
setUpFindings(data, model, viewport);
export const places = setUpEditor(data, model, viewport);
setUpSkeleton(data, model, viewport, places);

choose('clips', data.firstClip ?? REST_POSE);
if (data.firstWeights !== null) {
  choose('bones', data.firstWeights);
  choose('show-weights', true);
}
box('status').textContent = '';
