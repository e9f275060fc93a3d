package equip

// Recorded is the report of the last call of Equip for a slot, as far as it is stored: it answers Copied, and nothing else.
func Recorded(slot string) Report {
	return Report{records: loadState(slot).Records}
}
