// The bones, drawn over the model. Left is blue and right is red, as on the PNG sheet.

import * as THREE from 'three';
import { box, element, input } from './dom.js';

/** @import { Data } from './data.js' */
/** @import { Model } from './model.js' */
/** @import { Viewport } from './viewport.js' */

const COLORS = { left: 0x26d9ff, right: 0xff4d73, middle: 0xffe026, control: 0x999999, chosen: 0xffffff };
/** As shares of the model's size. */
const JOINT_RADIUS = 0.007;
const BONE_RADIUS = 0.003;

/**
 * A shape that shows through the model.
 * @param {THREE.BufferGeometry} geometry
 * @param {number} color
 */
export function overlay(geometry, color) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color, depthTest: false, transparent: true }));
  mesh.renderOrder = 1;
  return mesh;
}

/**
 * @param {Data} data
 * @param {Model} model
 * @param {Viewport} viewport
 * @param {THREE.Vector3[]} edited Where the joints are while they are being moved.
 */
export function setUpSkeleton(data, model, viewport, edited) {
  const { joints } = data.skeleton;
  const list = element('bones', HTMLSelectElement);
  const ball = new THREE.SphereGeometry(JOINT_RADIUS * model.size, 12, 8);
  const stick = new THREE.ConeGeometry(BONE_RADIUS * model.size, 1, 6).translate(0, 0.5, 0);
  const colors = joints.map((joint) => COLORS[joint.carries ? (joint.side ?? 'middle') : 'control']);
  const balls = colors.map((color) => overlay(ball, color));
  const sticks = joints.map((joint, index) => overlay(stick, colors[joint.parent ?? index]));
  const group = new THREE.Group();
  [...sticks, ...balls].forEach((shape) => group.add(shape));
  viewport.scene.add(group);

  viewport.beforeDrawing.push(() => {
    const editing = input('edit').checked;
    group.visible = editing || input('show-skeleton').checked;
    joints.forEach((joint, index) => {
      const isChosen = index === list.selectedIndex;
      if (editing) balls[index].position.copy(edited[index]);
      else model.nodes[joint.node].getWorldPosition(balls[index].position);
      balls[index].visible = !editing || joint.key !== null;
      balls[index].material.color.set(isChosen ? COLORS.chosen : colors[index]);
      balls[index].scale.setScalar(isChosen ? 1.6 : 1);
      const start = balls[joint.parent ?? index].position;
      const along = balls[index].position.clone().sub(start);
      sticks[index].visible = balls[index].visible && along.lengthSq() > 0;
      sticks[index].position.copy(start);
      sticks[index].scale.y = along.length();
      sticks[index].quaternion.setFromUnitVectors(THREE.Object3D.DEFAULT_UP, along.normalize());
    });
  });

  joints.forEach((joint, index) => list.add(new Option(joint.name, String(index))));
  list.selectedIndex = Math.max(joints.findIndex((joint) => joint.carries), 0);
  input('show-skeleton').checked = data.showsSkeleton;
  box('skeleton-section').hidden = joints.length === 0;
  for (const id of ['bones', 'show-skeleton']) box(id).addEventListener('change', viewport.redraw);
}
