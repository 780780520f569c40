import { path } from './direct/path.js';
import { asOclifCommand } from '../ui/direct-help.js';

export default asOclifCommand(path);
