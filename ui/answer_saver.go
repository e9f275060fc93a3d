package ui

// answerSaver saves an interview's answers on a goroutine of its own, because Update must not wait for the disk.
type answerSaver struct {
	pending  chan []string
	stopping chan struct{}
	stopped  chan error // gives the panic of save, or nil
}

// startAnswerSaver takes a save that may be nil.
func startAnswerSaver(save func([]string)) *answerSaver {
	if save == nil {
		save = func([]string) {}
	}
	s := &answerSaver{
		pending:  make(chan []string, 1),
		stopping: make(chan struct{}),
		stopped:  make(chan error, 1),
	}
	go func() {
		s.stopped <- catchPanic(func() error {
			s.run(save)
			return nil
		})
	}()
	return s
}

func (s *answerSaver) run(save func([]string)) {
	for {
		select {
		case answers := <-s.pending:
			save(answers)
		case <-s.stopping:
			if answers, ok := s.takePending(); ok {
				save(answers)
			}
			return
		}
	}
}

func (s *answerSaver) takePending() (answers []string, ok bool) {
	select {
	case answers = <-s.pending:
		return answers, true
	default:
		return nil, false
	}
}

// offer never blocks: newer answers replace those that still wait to be saved.
func (s *answerSaver) offer(answers []string) {
	s.takePending()
	s.pending <- answers
}

// stop returns once the latest answers are saved.
func (s *answerSaver) stop() error {
	close(s.stopping)
	return <-s.stopped
}
