// All but the launches, as one bundle.
export * from './changes.js';
export * from './inspecting.js';
export * from './profiles.js';
