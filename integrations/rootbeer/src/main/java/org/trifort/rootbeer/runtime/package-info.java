/** The interface that programs for Rootbeer 1.1 and 1.2 call, on top of Sassafras. */
package org.trifort.rootbeer.runtime;
