// Drives the HTML preview as a user does. Every request for the network is refused.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

/** @import { Page } from 'playwright-core' */
/**
 * @typedef {object} Reference
 * @property {string} awkward
 * @property {number[]} nodes
 * @property {{ clip: number, time: number, positions: number[][] }[]} frames
 * @property {number} bone
 * @property {number[]} weights
 */

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const THREE = here('node_modules/three');
const CDN = `https://cdn.jsdelivr.net/npm/three@${JSON.parse(readFileSync(join(THREE, 'package.json'), 'utf8')).version}/`;
const KNIGHT = here('../../samples/knight.glb');
const folder = mkdtempSync(join(tmpdir(), 'glb-preview-'));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-quic', '--enable-unsafe-swiftshader'],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {(tool: string, ...args: string[]) => Buffer} */
const run = (tool, ...args) => execFileSync(tool, args, { cwd: folder, stdio: 'pipe' });
/** @param {string} name */
const readJson = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));

/**
 * Previews a model and runs `steps` on its page, which must report no error and ask for nothing from outside.
 * @param {string} model
 * @param {(page: Page) => Promise<void>} steps
 */
async function onPage(model, steps, { fromCdn = false } = {}) {
  run('glb-preview', model, ...(fromCdn ? [] : ['--three', THREE]), '-o', 'page.html');
  const page = await browser.newPage({ viewport: { width: 960, height: 640 } });
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  await page.route(/^https?:/, (route) => {
    const url = route.request().url();
    const headers = { 'access-control-allow-origin': '*' };
    if (fromCdn && url.startsWith(CDN)) return route.fulfill({ path: join(THREE, url.slice(CDN.length)), headers });
    faults.push(`asked for ${url}`);
    return route.abort();
  });
  await page.goto(pathToFileURL(join(folder, 'page.html')).href);
  await page.waitForFunction(() => document.getElementById('status')?.textContent !== 'Loading…');
  assert.equal(await page.textContent('#status'), '');
  await steps(page);
  assert.deepEqual(faults, []);
  await page.close();
}

/**
 * Where three.js has the vertices of these nodes, and the model's size.
 * @type {(page: Page, nodes: number[]) => Promise<{ positions: number[], size: number }>}
 */
async function skinned(page, nodes) {
  // As text, which crosses into Node far faster than a long list does.
  const text = await page.evaluate(async (nodes) => {
    const [{ model }, { Vector3 }] = [await import('viewer/main.js'), await import('three')];
    model.scene.updateMatrixWorld();
    const meshes = nodes.flatMap((node) => model.meshes[node]);
    const positions = meshes.flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, vertex) =>
        mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())).toArray(),
      ).flat(),
    );
    return JSON.stringify({ positions, size: model.size });
  }, nodes);
  return JSON.parse(text);
}

/** @type {(a: number[], b: number[]) => number} */
function largestGap(a, b) {
  assert.equal(a.length, b.length);
  return a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0);
}

/** @type {(page: Page, selector: string, value: number) => Promise<void>} */
const slide = (page, selector, value) =>
  page.$eval(selector, (slider, value) => {
    Object.assign(slider, { valueAsNumber: value }).dispatchEvent(new Event('input'));
  }, value);

/** @type {(page: Page, reference: Reference) => Promise<void>} */
async function assertClipsMatch(page, { frames, nodes }) {
  for (const { clip, time, positions } of frames) {
    await page.selectOption('#clips', { index: clip + 1 });
    await slide(page, '#time', time);
    const theirs = await skinned(page, nodes);
    const gap = largestGap(theirs.positions, positions.flat()) / theirs.size;
    assert.ok(gap < 2e-4, `in clip ${clip} at ${time} s, a vertex is off by ${gap} of the model's size`);
  }
}

run('glb-rig', KNIGHT, '--body', 'humanoid', '-o', 'rigged.glb');
run('glb-animate', 'rigged.glb', '--clips', 'idle,walk,attack', '-o', 'animated.glb');
run('browser-reference', 'animated.glb', 'knight.glb', 'knight.json');
/** @type {Reference} */
const knight = readJson('knight.json');

test('every clip plays, and three.js skins the vertices as we do', () =>
  onPage('knight.glb', async (page) => {
    assert.equal(await page.locator('#clips option').count(), 5);
    for (let index = 1; index < 5; index++) {
      await page.selectOption('#clips', { index });
      const before = await skinned(page, knight.nodes);
      const clock = await page.textContent('#clock');
      await page.waitForFunction((clock) => document.getElementById('clock')?.textContent !== clock, clock);
      assert.ok(largestGap(before.positions, (await skinned(page, knight.nodes)).positions) > 0, `clip ${index} is still`);
    }
    await assertClipsMatch(page, knight);
  }));

test('names stay text; sliders, the heat map and the orbit change the picture', () =>
  onPage('knight.glb', async (page) => {
    await page.selectOption('#clips', { index: 0 });
    assert.equal(await page.locator('#clips option').last().textContent(), knight.awkward);
    assert.equal(await page.textContent('#morphs span'), knight.awkward);
    assert.ok((await page.locator('#bones option').nth(knight.bone).textContent())?.endsWith(knight.awkward));
    assert.equal(await page.evaluate(() => 'broken' in window || document.images.length > 0), false);

    let picture = await page.locator('#view').screenshot();
    /** @param {string} what */
    async function assertRedrawn(what) {
      const before = picture;
      picture = await page.locator('#view').screenshot();
      assert.ok(!picture.equals(before), `${what} left the picture as it was`);
    }
    await page.uncheck('#show-skeleton');
    await assertRedrawn('hiding the bones');
    await slide(page, '#morphs input', 1);
    await assertRedrawn('the morph slider');
    await page.mouse.move(100, 300);
    await page.mouse.down();
    await page.mouse.move(200, 300);
    await page.mouse.up();
    await assertRedrawn('orbiting');
    await page.selectOption('#bones', { index: knight.bone });
    await page.check('#show-weights');
    await assertRedrawn('the heat map');

    const painted = await page.evaluate(async (nodes) => {
      const [{ model }, { Color, SRGBColorSpace }] = [await import('viewer/main.js'), await import('three')];
      const colors = nodes.flatMap((node) => model.meshes[node]).map((mesh) => mesh.geometry.attributes.color);
      /** @type {(color: import('three').Color) => number} */
      const weight = (color) => 1 - 1.5 * color.getHSL({ h: 0, s: 0, l: 0 }, SRGBColorSpace).h;
      return colors.flatMap((all) => Array.from({ length: all.count }, (_, n) => weight(new Color().fromBufferAttribute(all, n))));
    }, knight.nodes);
    assert.ok(largestGap(painted, knight.weights) < 0.01);
  }));

test('a dragged joint is mirrored, and saved as a file that glb-rig reads', () =>
  onPage('rigged.glb', async (page) => {
    await page.check('#edit');
    await page.check('#mirror');
    await page.click('#view-front');
    const knee = await page.evaluate(async () => {
      const { data, places, viewport } = await import('viewer/main.js');
      const place = places[data.skeleton.joints.findIndex((joint) => joint.key === 'leftLowerLeg')];
      const [from, to] = [place, place.clone().setY(place.y + 0.08)].map((point) => viewport.toScreen(point).toArray());
      return { at: place.toArray(), from, to };
    });
    await page.mouse.move(knee.from[0], knee.from[1]);
    await page.mouse.down();
    await page.mouse.move(knee.to[0], knee.to[1], { steps: 2 });
    await page.mouse.up();
    await page.fill('#z', '0.5');
    await page.press('#z', 'Enter');
    await page.click('#undo');
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
    await download.saveAs(join(folder, download.suggestedFilename()));

    const [x, y, z] = knee.at;
    for (const model of ['rigged.glb', KNIGHT]) {
      run('glb-rig', model, '--skeleton', 'skeleton.json', '--save-skeleton', 'used.json', '-o', 'moved.glb');
      const { bones } = readJson('used.json');
      assert.ok(largestGap(bones.leftLowerLeg, [x, y + 0.08, z]) < 0.005, `${bones.leftLowerLeg}`);
      assert.ok(largestGap(bones.rightLowerLeg, [-x, y + 0.08, z]) < 0.01, `${bones.rightLowerLeg}`);
    }
  }));

test("the gate's findings are listed, and one click shows the bone", () => {
  run('glb-paint', 'rigged.glb', '--set', 'LeftHand', '--weight', '0.4', '--area', 'RightUpLeg', '-o', 'broken.glb');
  return onPage('broken.glb', async (page) => {
    assert.equal(await page.textContent('#verdict'), 'Fails the gate');
    const bleed = page.locator('#findings li.error', { hasText: 'bleed' });
    assert.match((await bleed.locator('code').textContent()) ?? '', /^glb-paint broken.glb /);
    await bleed.locator('button').click();
    assert.ok(await page.isChecked('#show-weights'));
    assert.match((await page.locator('#bones option:checked').textContent()) ?? '', /LeftHand$/);
  });
});

test('without --three, the page asks the CDN for the version that is tested here', () =>
  onPage(KNIGHT, async (page) => assert.ok(await page.isHidden('#skeleton-section')), { fromCdn: true }));

const corpus = process.env.GLB_CORPUS;
for (const name of ['rigs/khronos_fox.glb', 'animals/m2m_bird.glb', 'clips/elf_idle.glb']) {
  test(`three.js skins ${name} as we do`, { skip: !corpus }, () => {
    run('browser-reference', join(corpus ?? '', name), 'real.glb', 'real.json');
    return onPage('real.glb', (page) => assertClipsMatch(page, readJson('real.json')));
  });
}
