import {
  Boxes,
  ChartColumn,
  Coins,
  Compass,
  Gavel,
  Lightbulb,
  type LucideIcon,
  Megaphone,
  PenLine,
  Scale,
  ShieldQuestionMark,
  ShoppingBag,
  Sparkles,
  Users,
  Wrench,
} from "lucide-react";
import type { CSSProperties } from "react";
import type { AvatarType } from "../api/types";

export interface Look {
  icon: LucideIcon;
  hue: number;
}

export const LOOKS: Record<AvatarType, Look> = {
  leader: { icon: Gavel, hue: 175 },
  writer: { icon: PenLine, hue: 200 },
  strategy: { icon: Compass, hue: 268 },
  finance: { icon: Coins, hue: 78 },
  market: { icon: Megaphone, hue: 350 },
  product: { icon: Lightbulb, hue: 302 },
  engineering: { icon: Wrench, hue: 238 },
  operations: { icon: Boxes, hue: 140 },
  legal: { icon: Scale, hue: 212 },
  people: { icon: Users, hue: 325 },
  customer: { icon: ShoppingBag, hue: 50 },
  sceptic: { icon: ShieldQuestionMark, hue: 24 },
  data: { icon: ChartColumn, hue: 115 },
  general: { icon: Sparkles, hue: 285 },
};

const GOLDEN_ANGLE = 137.5;

/** By agent id. Seats of one type share its icon, and all but the first get a colour of their own. */
export function looksAt(seats: { agentId: string; avatarType: AvatarType }[]): Map<string, Look> {
  return new Map(
    seats.map(({ agentId, avatarType }, index) => {
      const earlier = seats.slice(0, index).filter((seat) => seat.avatarType === avatarType).length;
      const { icon, hue } = LOOKS[avatarType];
      return [agentId, { icon, hue: (hue + earlier * GOLDEN_ANGLE) % 360 }];
    }),
  );
}

/** For an element of the class `seat`. */
export const tint = ({ hue }: Pick<Look, "hue">) => ({ "--hue": hue }) as CSSProperties;
