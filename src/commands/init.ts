import { init } from '../quick/init.js';
import { asOclifCommand } from '../ui/quick-help.js';

export default asOclifCommand(init);
