// Reads the sources for one command: each once, however many profiles follow it.
import type { Change } from '../contents/entry.js';
import { asSource, type Source, sourceName } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { type Problem, toProblem } from '../system/failure.js';
import { lockedInstalls } from '../template/installs.js';
import { lastFetched } from '../template/remote.js';
import { openTemplate, readTemplate, type Template } from '../template/template.js';
import { type Layer, narrowed, templateLayer, unreadLayer } from './layer.js';
import { lookAtProfile, type ProfileLook } from './look.js';
import { afterChanges, profileLayer, type ProfileSource, readProfileSource } from './profile-source.js';
import { joinStamps } from './stamps.js';

/** `fetch` asks remotes, `kept` takes git templates as they were last fetched, and `profiles` leaves templates unread. */
export type Reach = 'fetch' | 'kept' | 'profiles';

export interface Look {
  source: Source;
  name: string;
  /** The same for as long as the source is. */
  stamp?: string;
  template?: Template;
  profile?: ProfileLook;
  /** Why it could not be read. */
  problem?: Problem;
}

const templateStamp = ({ manifest, lock, settings, files }: Template): string | undefined =>
  joinStamps([JSON.stringify([manifest, lock, settings]), ...files.flatMap(({ name, value }) => [name, value.stamp])]);

export class Sources {
  private readonly looks = new Map<string, Promise<Omit<Look, 'source'>>>();
  private readonly profiles = new Map<string, Promise<ProfileSource>>();
  private readonly planned = new Map<string, Change[]>();
  private readonly built = new Map<Template, string>();

  constructor(
    private readonly context: Context,
    readonly reach: Reach,
    /** One that has been read already. */
    template?: Template,
  ) {
    if (template)
      this.looks.set(
        template.source.id,
        Promise.resolve({ name: template.name, template, stamp: templateStamp(template) }),
      );
  }

  private async openAnyTemplate(source: Source): Promise<Template | undefined> {
    if (this.reach === 'profiles') return undefined;
    if (source.type !== 'git' || this.reach === 'fetch') return openTemplate(this.context, source);
    const dir = lastFetched(this.context, source.id);
    return dir === undefined ? undefined : readTemplate(this.context, source, { dir });
  }

  private async lookAnew(source: Source): Promise<Omit<Look, 'source'>> {
    const name = sourceName(this.context, source);
    try {
      const profile = source.type === 'profile' ? lookAtProfile(this.context, source) : undefined;
      const template = profile ? undefined : await this.openAnyTemplate(source);
      return { name, profile, template, stamp: profile ? profile.stamp : template ? templateStamp(template) : '' };
    } catch (error) {
      return { name, problem: toProblem(error) };
    }
  }

  async look(source: Source): Promise<Look> {
    if (!this.looks.has(source.id)) this.looks.set(source.id, this.lookAnew(source));
    const look = await this.looks.get(source.id)!;
    return { ...look, source, stamp: this.planned.has(source.id) ? undefined : look.stamp };
  }

  async layer(
    { source, name, template, profile }: Look,
    follower: Profile,
  ): Promise<{ layer: Layer; problems: Problem[] }> {
    const { context } = this;
    if (template)
      return {
        layer: narrowed(templateLayer(context, follower, source, template, this.built.get(template)), follower),
        problems: [],
      };
    if (!profile) return { layer: unreadLayer(source, name), problems: [] };
    if (!this.profiles.has(source.id)) this.profiles.set(source.id, readProfileSource(context, profile));
    const read = await this.profiles.get(source.id)!;
    const coming = this.planned.has(source.id) ? afterChanges(read, this.planned.get(source.id)!) : read;
    return { layer: narrowed(profileLayer(context, follower, source, coming), follower), problems: read.problems };
  }

  /** From now on a profile reads as it will be after these changes. */
  expect(profile: Profile, changes: Change[]): void {
    if (changes.length > 0) this.planned.set(asSource(profile).id, changes);
  }

  /** It has been changed, and is read anew. */
  forget(profile: Profile): void {
    for (const map of [this.looks, this.profiles, this.planned]) map.delete(asSource(profile).id);
  }

  async fetchLocked(template: Template): Promise<void> {
    if (!this.built.has(template)) this.built.set(template, await lockedInstalls(this.context, template));
  }
}
