export const en = {
  signIn: {
    title: "Sign in",
    name: "Name",
    password: "Password",
    hint: "No password, or forgotten it? Ask an admin for a link.",
    wrong: "The name or the password is wrong.",
    token: "Access token",
    wrongToken: "That token is not valid.",
    byToken: "Use a token",
    byPassword: "Use a name and a password",
  },
  account: {
    signedIn: (name: string) => `Signed in as ${name}`,
    admin: "Admin",
    signOut: "Sign out",
    open: "Sign-in is off",
    openBody: "With no users, the service answers on this machine alone. To share it, make the first admin.",
    language: "Language",
    theme: "Appearance",
    themes: { system: "System", light: "Light", dark: "Dark" },
  },
};

export const zh: typeof en = {
  signIn: {
    title: "登录",
    name: "用户名",
    password: "密码",
    hint: "还没有密码或忘了密码？请向管理员要一个链接。",
    wrong: "用户名或密码不对。",
    token: "访问令牌",
    wrongToken: "令牌无效。",
    byToken: "改用令牌登录",
    byPassword: "改用用户名和密码登录",
  },
  account: {
    signedIn: (name) => `当前用户：${name}`,
    admin: "管理员",
    signOut: "退出登录",
    open: "未开启登录",
    openBody: "还没有用户时，服务只响应本机。要与他人共用，请先创建第一位管理员。",
    language: "语言",
    theme: "外观",
    themes: { system: "跟随系统", light: "浅色", dark: "深色" },
  },
};
