import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { VERIFIER_NAMES } from '../../core/verifiers.ts';

export async function addVerdictCommands(parent: Command): Promise<void> {
  const commands = await Promise.all(VERIFIER_NAMES.map((name) => import(`../../verifiers/${name}/command.ts`)));
  for (const { default: addCommand } of commands) addCommand(parent);
  addJobs(parent);
}

/** The commands behind the two CI/CD components. */
function addJobs(parent: Command): void {
  several(parent.command('auto'))
    .description("run the verifiers that a merge request's labels, claims, branch name or policy call for")
    .option('--base <rev>', 'compare with the merge base of this revision (default: the default branch)')
    .option('--policy-at <rev>', 'take every setting from the policy of this revision (default: the default branch)')
    .option('--always <names>', 'run these whatever the merge request says, such as upgrade,api', verifierNames)
    .addOption(
      new Option('--labels <list>', 'such as verdict:flaky').env('CI_MERGE_REQUEST_LABELS').argParser(commaList),
    )
    .addOption(new Option('--description <text>', 'read for its claims').env('CI_MERGE_REQUEST_DESCRIPTION'))
    .addOption(new Option('--branch <name>', 'default: the current one').env('CI_COMMIT_REF_NAME'))
    .addOption(new Option('--shard <i/n>', 'only make one share of the runs').conflicts(['list', 'outDir', 'json']))
    .option('--counts <dir>', 'where --shard writes; without --shard, judge the shares found there')
    .option(
      '--sharded <names>',
      'the verifiers whose runs are shared, of flaky and proof (default: flaky)',
      verifierNames,
    )
    .action(async ({ shard, ...options }) => {
      const [{ emitReport, emitVerdicts }, { measureAutoShard, planAuto }] = await Promise.all([
        import('../../verifiers/emit-verdict.ts'),
        import('./auto.ts'),
      ]);
      if (shard === undefined) await emitVerdicts(await planAuto(options), options);
      else await emitReport((context) => measureAutoShard({ ...options, shard }, context));
    });

  several(parent.command('recheck'))
    .description('measure the quarantined tests again, and judge each outdated dependency')
    .action(async (options) => {
      const [{ emitVerdicts }, { planRecheck }] = await Promise.all([
        import('../../verifiers/emit-verdict.ts'),
        import('./recheck.ts'),
      ]);
      await emitVerdicts(await planRecheck(options), options);
    });
}

function several(command: Command) {
  return command
    .option('--repo <dir>', 'the repository (default: the current directory)')
    .option('--head <rev>', 'the commit to judge (default: HEAD)')
    .addOption(new Option('--list', 'only say which verifiers would run, and why').conflicts('json'))
    .addOption(
      new Option('--packages', 'only print the npm packages that they need').conflicts(['list', 'json', 'shard']),
    )
    .option('--out-dir <dir>', 'write each verdict, with nothing cut, to VERIFIER.json there')
    .option('--json', 'print only the verdicts, as JSON');
}

function commaList(text: string): string[] {
  return text.split(',').flatMap((item) => item.trim() || []);
}

function verifierNames(text: string): string[] {
  return commaList(text).map((item) => {
    const name = VERIFIER_NAMES.find((known) => known === item.toLowerCase());
    if (!name) throw new InvalidArgumentError(`Expected some of ${VERIFIER_NAMES.join(', ')}.`);
    return name;
  });
}
