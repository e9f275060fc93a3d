package event

// Delta is the text of a body that is one piece of a stream.
func Delta(b Body) (text string, ok bool) {
	switch b := b.(type) {
	case Text:
		return b.Delta, true
	case Reasoning:
		return b.Delta, true
	}
	return "", false
}

// WithDelta is a piece of the same stream as b, with other text.
func WithDelta(b Body, text string) Body {
	switch b := b.(type) {
	case Text:
		return Text{b.Role, text}
	case Reasoning:
		return Reasoning{b.Role, text}
	}
	return nil
}

// Join makes one piece of two, if both are of the same stream.
func Join(a, b Body) (joined Body, ok bool) {
	first, streamed := Delta(a)
	second, _ := Delta(b)
	if !streamed || WithDelta(a, "") != WithDelta(b, "") {
		return nil, false
	}
	return WithDelta(a, first+second), true
}

// ComesBetweenPieces reports whether a body may come in the middle of a model's message. Checks and landings go on beside a reviewer that speaks.
func ComesBetweenPieces(b Body) bool {
	switch b.(type) {
	case CheckStarted, CheckOutput, CheckStopped, CheckFinished, PhaseChanged, TaskStarted, Checkpointed, Found, Noted, Notice:
		return true
	}
	return false
}
