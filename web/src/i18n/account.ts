export const en = {
  signIn: {
    title: "Sign in",
    token: "Access token",
    hint: "An admin makes one with: roundtable users add NAME",
    wrong: "That token is not valid.",
  },
  account: {
    signedIn: (name: string) => `Signed in as ${name}`,
    admin: "Admin",
    signOut: "Sign out",
    open: "Sign-in is off",
    openBody: "With no users, the service answers on this machine alone. To share it, add the first user:",
    language: "Language",
    theme: "Appearance",
    themes: { system: "System", light: "Light", dark: "Dark" },
  },
};

export const zh: typeof en = {
  signIn: {
    title: "登录",
    token: "访问令牌",
    hint: "由管理员运行 roundtable users add NAME 生成",
    wrong: "令牌无效。",
  },
  account: {
    signedIn: (name) => `当前用户：${name}`,
    admin: "管理员",
    signOut: "退出登录",
    open: "未开启登录",
    openBody: "还没有用户时，服务只响应本机。要与他人共用，请先添加第一个用户：",
    language: "语言",
    theme: "外观",
    themes: { system: "跟随系统", light: "浅色", dark: "深色" },
  },
};
