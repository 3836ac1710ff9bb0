package bus

import (
	"fmt"
	"sync/atomic"

	"github.com/rs/zerolog"
)

// serverLog is the embedded server's logger. The server's notices are routine
// and go to the debug level. Its traces quote logins, and are dropped.
type serverLog struct {
	log   zerolog.Logger
	fatal atomic.Pointer[error]
}

func (l *serverLog) Tracef(string, ...any)           {}
func (l *serverLog) Debugf(string, ...any)           {}
func (l *serverLog) Noticef(format string, v ...any) { l.log.Debug().Msgf(format, v...) }
func (l *serverLog) Warnf(format string, v ...any)   { l.log.Warn().Msgf(format, v...) }
func (l *serverLog) Errorf(format string, v ...any)  { l.log.Error().Msgf(format, v...) }

// Fatalf is how the server says that it could not start.
func (l *serverLog) Fatalf(format string, v ...any) {
	err := fmt.Errorf(format, v...)
	for _, arg := range v {
		if cause, ok := arg.(error); ok {
			err = cause
		}
	}
	l.fatal.CompareAndSwap(nil, &err)
}

func (l *serverLog) failure() error {
	if err := l.fatal.Load(); err != nil {
		return *err
	}
	return nil
}
