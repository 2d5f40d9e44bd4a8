import { type RefObject, useEffect, useRef, useState } from "react";

const NEAR_PX = 60;

const distanceFromEnd = () => document.documentElement.scrollHeight - innerHeight - scrollY;
const scrollToEnd = () => scrollTo(0, document.documentElement.scrollHeight);

/** Keeps the end of the page in view as `content` grows, until the user scrolls up. */
export function useFollowing(content: RefObject<HTMLElement | null>, atFirst = true) {
  const [isFollowing, setFollowing] = useState(atFirst);
  const following = useRef(atFirst);
  useEffect(() => {
    let lastY = scrollY;
    let lastHeight = 0;
    function look() {
      // A page that has shrunk scrolls up by itself.
      const wentUp = scrollY < lastY && distanceFromEnd() > 2 && document.documentElement.scrollHeight >= lastHeight;
      if (wentUp) following.current = false;
      else if (scrollY > lastY && distanceFromEnd() < NEAR_PX) following.current = true;
      if (following.current && document.documentElement.scrollHeight !== lastHeight) scrollToEnd();
      lastY = scrollY;
      lastHeight = document.documentElement.scrollHeight;
      setFollowing(following.current);
    }
    const observer = new ResizeObserver(look);
    if (content.current) observer.observe(content.current);
    addEventListener("scroll", look, { passive: true });
    return () => {
      observer.disconnect();
      removeEventListener("scroll", look);
    };
  }, [content]);
  function follow() {
    following.current = true;
    setFollowing(true);
    scrollToEnd();
  }
  return { isFollowing, follow };
}
