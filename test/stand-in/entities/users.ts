import type { Instance, User } from '../state.ts';

export function basicUser(gl: Instance, user: User | undefined) {
  if (!user) return null;
  return {
    id: user.id,
    username: user.username,
    public_email: '',
    name: user.name,
    state: user.state,
    locked: false,
    avatar_url: `${gl.url}/uploads/-/system/user/avatar/${user.id}/avatar.png`,
    web_url: `${gl.url}/${user.username}`,
  };
}

/** Unlike the basic form, it says whether the account is a bot. */
export function userProfile(gl: Instance, user: User) {
  const blank = { bio: '', location: '', linkedin: '', twitter: '', website_url: '', organization: '', job_title: '' };
  return { ...basicUser(gl, user), created_at: user.createdAt, ...blank, bot: user.bot };
}

export function ownProfile(gl: Instance, user: User) {
  return {
    ...userProfile(gl, user),
    email: user.email,
    commit_email: user.email,
    last_sign_in_at: user.createdAt,
    current_sign_in_at: user.createdAt,
    confirmed_at: user.createdAt,
    color_scheme_id: 1,
    projects_limit: 100,
    identities: [],
    can_create_group: !user.bot,
    can_create_project: !user.bot,
    two_factor_enabled: false,
    external: false,
  };
}
