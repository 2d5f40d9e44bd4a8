import { type Look, tint } from "./looks";

export function Avatar({ icon: Icon, hue, size = 36, lit }: Look & { size?: number; lit?: boolean }) {
  return (
    <span className="seat avatar" data-lit={lit} style={{ ...tint({ hue }), width: size, height: size }}>
      <Icon size={Math.round(size * 0.52)} />
    </span>
  );
}
