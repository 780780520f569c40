// What each key of settings.json does. A test fails on a key that has no class.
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

export function classOfKey(key: string): KeyClass | undefined {
  return (Object.keys(KEYS) as KeyClass[]).find((kind) => findWord(KEYS[kind], key));
}
