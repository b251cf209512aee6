package server

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/bot"
	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

const (
	maxSmallPayloadBytes       = 256 << 10
	maxConcurrentLargePayloads = 2
	maxLoggedHeaderBytes       = 64
)

// handleWebhook responds without waiting for the review.
func (s *Server) handleWebhook(w http.ResponseWriter, r *http.Request) {
	delivery := codehost.ParseDelivery(r)
	statusCode, result := s.acceptDelivery(w, r, delivery)
	s.metrics.deliveries.WithLabelValues(result).Inc()
	if result != "ignored" {
		s.options.Logger.Info("delivery",
			"id", truncateHeader(delivery.ID), "event", truncateHeader(delivery.EventType), "result", result)
	}
	http.Error(w, result, statusCode)
}

func truncateHeader(value string) string { return value[:min(len(value), maxLoggedHeaderBytes)] }

// acceptDelivery validates and enqueues delivery. result is the response body and the metric label.
func (s *Server) acceptDelivery(
	w http.ResponseWriter, r *http.Request, delivery codehost.Delivery,
) (statusCode int, result string) {
	switch {
	case !delivery.HasSignature():
		return http.StatusUnauthorized, "unsigned"
	case r.ContentLength > codehost.MaxPayloadBytes:
		return http.StatusRequestEntityTooLarge, "too large"
	case r.ContentLength < 0 || r.ContentLength > maxSmallPayloadBytes:
		select {
		case s.largePayloadSemaphore <- struct{}{}:
			defer func() { <-s.largePayloadSemaphore }()
		case <-r.Context().Done():
			return http.StatusServiceUnavailable, "busy"
		}
	}
	payload, err := io.ReadAll(http.MaxBytesReader(w, r.Body, codehost.MaxPayloadBytes))
	if err != nil {
		return http.StatusRequestEntityTooLarge, "too large"
	}
	if !delivery.HasValidSignature(payload, s.options.WebhookSecret) {
		return http.StatusUnauthorized, "unsigned"
	}
	event, isRequest, err := s.options.Host.ParseEvent(delivery.EventType, payload, codehost.EventOptions{
		CheckName: s.options.Job.CheckName, IsRelevantLabel: bot.IsWaiverLabel, FilterActions: true,
	})
	if err != nil {
		return http.StatusBadRequest, "malformed"
	}
	if isRequest && event.IsResync {
		s.requestResync()
		return http.StatusAccepted, "queued"
	}
	if !isRequest || !s.isServedRepository(event.Repository) {
		return http.StatusOK, "ignored"
	}
	if !s.enqueueTask(newTask(event), false) {
		return http.StatusServiceUnavailable, "busy"
	}
	return http.StatusAccepted, "queued"
}

func (s *Server) isServedRepository(fullName string) bool {
	return len(s.options.Repositories) == 0 ||
		slices.ContainsFunc(s.options.Repositories, func(name string) bool { return strings.EqualFold(name, fullName) })
}
