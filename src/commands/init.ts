import { init } from './direct/init.js';
import { asOclifCommand } from '../ui/direct-help.js';

export default asOclifCommand(init);
