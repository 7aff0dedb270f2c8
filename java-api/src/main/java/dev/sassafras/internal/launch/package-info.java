/** What a program asks of a device: a record for each kind of launch, with what all devices must agree on for it. */
package dev.sassafras.internal.launch;
