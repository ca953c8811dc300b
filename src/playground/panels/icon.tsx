import type { VNode } from 'preact';

const PATHS = {
  upload: 'M10 13V3M6 7l4-4 4 4M3 13v4h14v-4',
  markers: 'M4 18V3h11l-3 4 3 4H4',
  place: 'M10 18s6-5.5 6-10a6 6 0 0 0-12 0c0 4.5 6 10 6 10zM10 8h.01',
  paint: 'M3 17l1-4L14 3l3 3L7 16zM12 5l3 3',
  door: 'M3 17h14M5 17V3h10v14M12 10h.01',
  link: 'M3 17h4v-4h4V9h4V5h3',
  play: 'M6 4l10 6-10 6z',
  pause: 'M7 4v12M13 4v12',
  copy: 'M7 7h10v10H7zM3 13V3h10',
  undo: 'M7 3L3 7l4 4M3 7h9a5 5 0 0 1 0 10H8',
  plus: 'M10 4v12M4 10h12',
  minus: 'M4 10h12',
  fit: 'M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4',
  close: 'M5 5l10 10M15 5L5 15',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
