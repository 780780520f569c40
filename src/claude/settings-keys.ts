// What each key of settings.json does. A test fails on a key that has no class.
import { undotted } from '../system/json.js';
import { findWord, words } from '../system/text.js';

export type KeyClass =
  /** A command that gives a credential or headers. */
  | 'helper'
  /** Says how people may sign in. */
  | 'login rule'
  /** Part of the sign-in where it names one provider's models. */
  | 'model'
  /** Moves what belongs in the config directory. */
  | 'storage'
  | 'variables'
  /** Kept by Claude's plugin commands. */
  | 'plugins'
  /** Makes Claude run a command. */
  | 'runs code'
  /** Allows or forbids something, or sends data somewhere. */
  | 'access'
  | 'harmless';

const KEYS: Record<KeyClass, string> = {
  helper: 'apiKeyHelper customHeadersHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh',
  'login rule': `forceLoginMethod forceLoginOrgUUID forceLoginGatewayUrl gatewayInternalNetworks inferenceIdpOidc
    allowNestedModelAccessUnderForceLogin allowedProviders attributionProject attributionProjectPolicy`,
  model: `model fallbackModel advisorModel availableModels modelOverrides modelPicker modelPricing modelSettings`,
  storage: 'autoMemoryDirectory',
  variables: 'env',
  plugins: 'enabledPlugins extraKnownMarketplaces additionalMarketplaces',
  'runs code': `hooks statusLine subagentStatusLine fileSuggestion processWrapper policyHelper proxyAuthHelper
    otelHeadersHelper sshHostCommands managedMcpServers`,
  access: `permissions sandbox autoMode agent claudeMd cleanupPeriodDays desktopSessionCleanupPeriodDays plansDirectory
    enableAllProjectMcpServers enabledMcpjsonServers allowedMcpServers allowAllClaudeAiMcps desktopMcpServersListScope
    allowClaudeInChromeWithManagedMcp allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly
    allowedHttpHookUrls httpHookAllowedEnvVars disableAllHooks disableReplyCheck disableWindowsBashCommandSplit
    pluginConfigs prependPlugins appendPlugins pluginRedirects pluginSuggestionMarketplaces pluginTrustMessage
    strictKnownMarketplaces allowedMarketplaces syncClaudeAiSkills syncClaudeAiPlugins channelsEnabled
    allowedChannelPlugins remote remoteControlAtStartup crossSessionInbound isolatePeerMachines autoUploadSessions
    sshConfigs downloadsMirrorUrl skipWebFetchPreflight skipDangerousModePermissionPrompt skipAutoPermissionPrompt
    useAutoModeDuringPlan worktree prUrlTemplate footerLinksRegexes parentSettingsBehavior managedSourcesBehavior
    wslInheritsWindowsSettings claudeMdExcludes spellcheck`,
  harmless: `$schema respectGitignore skillListingMaxDescChars skillListingBudgetFraction attribution
    includeCoAuthoredBy includeGitInstructions enforceAvailableModels availableModelsMatch deniedModels
    disabledMcpjsonServers disableClaudeAiConnectors skillOverrides disableBundledSkills deniedMcpServers
    disableAgentView disableRemoteControl disableWorkflows disableArtifact enableArtifact enableWorkflows
    workflowSizeGuideline workflowKeywordTriggerEnabled disableSkillShellExecution defaultShell bashEditDiffEnabled
    bashOutputMaxChars taskOutputMaxChars respondToBashCommands strictPluginOnlyCustomization blockedMarketplaces
    disableCommandPluginSources disableSideloadFlags forceRemoteSettingsRefresh outputStyle viewMode language
    feedbackSurveyRate feedbackDrafts spinnerTipsEnabled spinnerVerbs spinnerTipsOverride syntaxHighlightingDisabled
    maxProseWidth terminalTitleFromRename promptCacheTtl subagentPromptCacheTtl alwaysThinkingEnabled effortLevel
    lockedEffortLevel maxEffortLevel ultracode autoCompactWindow fastMode fastModePerSessionOptIn
    promptSuggestionEnabled emojiCompletionEnabled showClearContextOnPlanAccept askUserQuestionTimeout dialogExpiry
    companyAnnouncements autoUpdatesChannel minimumVersion requiredMinimumVersion requiredMaximumVersion tui voice
    prefersReducedMotion timeFormat timeZone autoMemoryEnabled autoDreamEnabled showThinkingSummaries disableAutoMode
    theme editorMode keybindingFlavor vimInsertModeRemaps verbose preferredNotifChannel autoCompactEnabled
    precomputeCompactionEnabled idleCompaction switchModelsOnFlag autoContinueAtUsageLimit autoScrollEnabled
    wheelScrollAccelerationEnabled fileCheckpointingEnabled showTurnDuration showMessageTimestamps
    terminalProgressBarEnabled todoFeatureEnabled teammateMode daemonColdStart inputNeededNotifEnabled
    agentPushNotifEnabled disableDeepLinkRegistration voiceEnabled defaultView`,
};

export function keysOfClass(...kinds: KeyClass[]): string[] {
  return kinds.flatMap((kind) => words(KEYS[kind]));
}

export function allKeys(): string[] {
  return keysOfClass(...(Object.keys(KEYS) as KeyClass[]));
}

const PERMISSION_KEYS = `allow deny ask defaultMode additionalDirectories disableBypassPermissionsMode disableAutoMode
  blockReadsOutsideWorkingDirectories blockReadsExemptPaths workingDirectoriesAsGiven workingDirectoriesExclude`;

/** The keys that ccp knows at the level where `keys` leaves them. Undefined if it knows them all, or can't tell. */
export function keysMeantInstead([key = '', inner]: string[]): string[] | undefined {
  if (!classOfKey(key)) return allKeys();
  const known = words(PERMISSION_KEYS);
  return key === 'permissions' && inner && !known.includes(inner) ? known.map((name) => `${key}.${name}`) : undefined;
}

/** The keys of a typed name. In a table of variables or plugins, a dot is part of the name. */
export function keysOfName(name: string): string[] {
  const [key = '', ...rest] = undotted(name);
  return ['env', 'enabledPlugins', 'skillOverrides'].includes(key) && rest.length > 1
    ? [key, rest.join('.')]
    : [key, ...rest];
}

export function classOfKey(key: string): KeyClass | undefined {
  return (Object.keys(KEYS) as KeyClass[]).find((kind) => findWord(KEYS[kind], key));
}

/** Below these keys stand values that people name themselves: variables, headers and plugins' options. */
export function holdsFreeValues(keys: string[]): boolean {
  return keys.some((key) => ['env', 'headers', 'pluginConfigs', 'options'].includes(key));
}
