// A slider for each morph target.

import { box, make } from './dom.js';

/** @import { Data } from './data.js' */
/** @import { Model } from './model.js' */
/** @import { Viewport } from './viewport.js' */

/** @type {(data: Data, model: Model, viewport: Viewport) => void} */
export function setUpMorphs(data, model, viewport) {
  for (const { name, slots } of data.morphs) {
    const places = slots.flatMap(([node, slot]) =>
      model.meshes[node].map((mesh) => ({ weights: mesh.morphTargetInfluences ?? [], slot })),
    );
    const slider = Object.assign(make('input'), { type: 'range', min: '0', max: '1', step: 'any' });
    slider.addEventListener('input', () => {
      places.forEach(({ weights, slot }) => (weights[slot] = slider.valueAsNumber));
      viewport.redraw();
    });
    // A clip can move the target too.
    const follow = () => (slider.valueAsNumber = places[0]?.weights[places[0].slot] ?? 0);
    follow();
    viewport.beforeDrawing.push(follow);
    box('morphs').append(make('label', make('span', name), slider));
  }
  box('morphs-section').hidden = data.morphs.length === 0;
}
