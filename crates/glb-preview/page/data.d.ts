// What glb-preview writes into the page.

export type Point = [number, number, number];

export interface Joint {
  node: number;
  name: string;
  parent: number | null;
  /** The same joint on the other side, or this one. */
  twin: number;
  side: 'left' | 'right' | null;
  /** Whether it moves any surface itself. */
  carries: boolean;
  /** Its local transform, and its place in the world, in the pose that the mesh was bound in. */
  bound: { position: Point; quaternion: [number, number, number, number]; scale: Point };
  at: Point;
  /** What a skeleton file calls it, or null when it has no place there. */
  key: string | null;
  fields: { parent: string | null; tip: Point | null; hinge: Point | null; deforms: boolean | null };
}

export interface Finding {
  severity: 'error' | 'warning';
  code: string;
  message: string;
  fix: string;
  bone?: string;
  clip?: string;
  at?: Point;
}

export interface Data {
  title: string;
  rigCommand: string;
  clips: string[];
  firstClip: number | null;
  firstWeights: number | null;
  showsSkeleton: boolean;
  /** Each slot is a node, and a place among its targets. */
  morphs: { name: string; slots: [number, number][] }[];
  skeleton: { joints: Joint[]; middle: { center: Point; left: Point }; heading: Record<string, unknown> };
  findings: Finding[];
}
