import type { VNode } from 'preact';

const PATHS = {
  upload: 'M10 13V3M6 7l4-4 4 4M3 13v4h14v-4',
  place: 'M10 18s6-5.5 6-10a6 6 0 0 0-12 0c0 4.5 6 10 6 10zM10 8h.01',
  paint: 'M3 17l1-4L14 3l3 3L7 16zM12 5l3 3',
  door: 'M3 17h14M5 17V3h10v14M12 10h.01',
  link: 'M3 17h4v-4h4V9h4V5h3',
  play: 'M6 4l10 6-10 6z',
  copy: 'M7 7h10v10H7zM3 13V3h10',
  close: 'M5 5l10 10M15 5L5 15',
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
